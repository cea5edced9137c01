"""A system as a file for another tool."""
