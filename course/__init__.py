"""A course on neural agents: small models that are meant to be read."""
