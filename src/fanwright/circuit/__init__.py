"""The electrical solver, for many variants of a circuit at once."""
