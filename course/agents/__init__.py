"""Agents and their worlds: robots on a grid, and wrens that learn songs."""
