"""A simulated car with a hidden fault: for practice, and for measuring the diagnosis."""
