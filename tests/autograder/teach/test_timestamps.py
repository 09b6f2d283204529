"""The ways in which people and platforms write a time."""

from datetime import datetime

import pytest

from autograder.teach.timestamps import read_timestamp


@pytest.mark.parametrize(
    "written",
    [
        "2016-01-30 20:30:10",
        "2016-01-30-20-30-10",
        "2016-01-30 22:30:10 +0200",
        "2016-01-30T22:30:10+02:00\r\n",
        "\ufeff2016-01-30 20:30:10.000000 UTC",
        "2016-01-30 22:30:10 UTC+2",
        "2016-01-30 12:30:10 PST",
        "2016-01-30 12:30:10 America/Los_Angeles",
        "30/01/2016 20:30:10",
        "Jan 30, 2016 8:30:10 PM",
    ],
)
def test_timestamps(written):
    assert read_timestamp(written.encode()) == datetime(2016, 1, 30, 20, 30, 10)


@pytest.mark.parametrize(
    "written",
    ["01/02/2016 10:00", "12:00:00", "2016-01-30 10:00 IST", "soon", "2016-01-30 10:00 Mars/Base"],
)
def test_timestamps_that_would_be_a_guess(written):
    with pytest.raises(ValueError):
        read_timestamp(written.encode())
