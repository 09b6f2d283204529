"""Shapes, charts, figures, the replay and its player. Nothing here knows any model."""
