"""The runs behind `course demo`."""
