"""The one decision that a re-weighted question needs: to scale its marks by hand, or keep them."""

from autograder.teach.desk.desk import Desk, Place, Request
from autograder.teach.gradebook.by_hand.ledger import Ledger
from autograder.teach.gradebook.by_hand.rubric import Asked, Conflict


def require_weighed(ledger: Ledger, asked: Asked) -> None:
    """Until then its rubric is out of one maximum, and new marks would be out of another."""
    if ledger.reweighted(asked):
        raise Conflict("That question has been re-weighted. First scale or keep its marks.")


def weigh(desk: Desk, request: Request) -> str:
    ledger, who, scale = desk.ledger, request.seat.marker, request["how"] == "scale"
    done = "scaled" if scale else "kept"
    with ledger.writing():
        found = {(asked.id, str(asked.points)): asked for asked in desk.questions()}
        asked = found.get((request["cell"], request["points"]))
        if not asked or not (before := ledger.weighing(asked)).waiting:
            raise Conflict("That was settled or re-weighted while it was on your screen.")
        ledger.weigh(asked, before, before.decided(scale), who, f"{done} after re-weighting")
        after = ledger.weighing(asked)

    def undo() -> Place:
        with ledger.writing():
            if asked not in desk.questions() or ledger.weighing(asked) != after:
                raise Conflict("That question has changed since, so it was not undone.")
            ledger.weigh(asked, after, before, who, "a mark was undone")
        return {}

    desk.seats.undos[who].append(undo)
    count = len(before.waiting)
    return f"{done.capitalize()} {count:,} mark{'s' * (count != 1)}."
