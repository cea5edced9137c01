"""Setups, what was seen in them, and case files."""
