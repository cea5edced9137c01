"""What was seen in a car, and the case files that keep it."""
