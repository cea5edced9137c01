"""A circuit, compiled: its simulated cars, the steps that can be offered, and what each car shows in each step."""
