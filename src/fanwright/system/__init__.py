"""The validated description of a fan system, and its loader."""
