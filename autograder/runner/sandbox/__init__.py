"""What confines a child, and what watches it from outside."""
