"""What threshold units can compute: truth tables, formulas, proofs and two-layer networks."""
