"""NEAT. `search` holds its loop, `species` its selection, and `offspring` its mutations."""
