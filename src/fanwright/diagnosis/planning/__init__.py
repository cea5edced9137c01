"""Which test to do next."""
