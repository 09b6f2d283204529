"""What it takes to run a whole population at once. No equation of a model is in here."""
