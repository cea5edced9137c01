"""The controller running against a real or simulated car."""
