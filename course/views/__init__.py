"""All of the course's drawing. The models know nothing of it."""
