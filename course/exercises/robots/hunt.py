"""Exercise 9: tests that catch faulty interpreters of rules."""

from collections.abc import Sequence

from course.agents.grid import MOVES
from course.exercises.robots.following import check, first_match, matching


def why_not(claimed: object, rules: Sequence[tuple[str, str]], x: Sequence[int]) -> str:
    """With only four moves, almost any slip in a program would give a wrong one by chance."""
    if not isinstance(claimed, str) or claimed not in MOVES:
        return 'The expected result is an action, spelt as in a rule, such as "east".'
    if not (theirs := [rule for rule in rules if rule[1] == claimed]):
        return "None of that test's rules has the action that you expect."
    if first_match(theirs, x):
        return "A rule with your action matches, but so does an earlier one. The first one fires."
    return (
        "No rule with your action matches x. Every character must fit: a 1 needs its feature to "
        "be on, a 0 needs it to be off, and a dash fits either."
    )


check.bug_hunt(
    "match_tests",
    matching,
    most=3,
    size=150,
    explain=why_not,
    bugs={
        "Of the rules that match, you take the one with the fewest dashes.": (
            lambda rules, x: first_match(sorted(rules, key=lambda rule: rule[0].count("-")), x)
        ),
        "You put the rules into a dict, so a pattern that comes twice gets its later action.": (
            lambda rules, x: first_match(list(dict(rules).items()), x)
        ),
        "You look at only the first four features.": (
            lambda rules, x: first_match([(pattern[:4], move) for pattern, move in rules], x[:4])
        ),
        "If no feature is on, you go straight to the last rule.": (
            lambda rules, x: first_match(rules if any(x) else rules[-1:], x)
        ),
        "You never try the last rule. If no other matches, you go north.": (
            lambda rules, x: first_match(rules[:-1], x) or "north"
        ),
    },
)
