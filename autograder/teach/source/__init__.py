"""An assignment as the instructor wrote it, and what is made from it."""
