"""The runs behind `course demo` and `course reproduce`."""
