"""Work on another core gives what it would have given here."""

import multiprocessing
import os
import time
from functools import partial

import pytest

from course.experiments.novelty import demo
from course.experiments.novelty.meanwhile import meanwhile


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    yield
    assert not multiprocessing.active_children()


def whose(seconds, progress):
    progress(7)
    time.sleep(seconds)
    return os.getpid()


def fails_elsewhere(home, progress):
    return "here" if os.getpid() == home else os._exit(1)


def test_the_work_is_done_elsewhere_and_its_progress_shown_here():
    shown = []
    with meanwhile(partial(whose, 0.5)) as work:
        assert work(shown.append) != os.getpid() and sum(shown) == 7


def test_one_core_does_the_work_itself(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: None)
    with meanwhile(partial(whose, 0)) as work:
        assert work(int) == os.getpid()


def test_work_that_died_is_done_again_here():
    with meanwhile(partial(fails_elsewhere, os.getpid())) as work:
        assert work(int) == "here"


def test_an_error_is_raised_here_and_not_printed_there(capfd):
    with pytest.raises(ValueError, match="non-negative"), meanwhile(partial(whose, -1)) as work:
        work(int)
    assert capfd.readouterr().err == ""


def test_an_interruption_does_not_wait_for_the_work():
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt), meanwhile(partial(whose, 100)):
        raise KeyboardInterrupt
    assert time.monotonic() - start < 50


def test_the_demo_saves_the_same_page_on_one_core_or_two(monkeypatch, tmp_path):
    demo(None, "both", 500, 1).view().save(two := tmp_path / "two.html")
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)
    demo(None, "both", 500, 1).view().save(one := tmp_path / "one.html")
    assert one.read_bytes() == two.read_bytes()
