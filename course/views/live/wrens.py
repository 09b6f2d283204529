"""Unit 5: change the songs that the wrens learn."""

from course.agents.wrens import SONGS, live
from course.networks.srn import SRN, Forgetful
from course.views.drawing.replay import Replay
from course.views.live.playground import Button, Playground, Slider, Switch, TextBox
from course.views.wrens import wrens_replay

MAX_SOUNDS = 12


class WrensPlayground(Playground):
    """Type the songs, and switch the context units off."""

    note = "Type up to four songs of the sounds a, b, c and d, and press Enter."
    controls = {
        "songs": TextBox("songs", " ".join(SONGS)),
        "context": Switch("context units", True),
        "steps": Slider("steps", 10_000, 1000, 50_000, 1000),
        "seed": Button("New wrens"),
    }

    def run(self) -> Replay:
        v = self.values
        songs = v["songs"].lower().replace(",", " ").split()
        if any(len(song) > MAX_SOUNDS for song in songs):
            raise ValueError(f"a song can have up to {MAX_SOUNDS} sounds")
        life = live(v["steps"], songs, network=SRN if v["context"] else Forgetful, seed=v["seed"])
        return wrens_replay(life)
