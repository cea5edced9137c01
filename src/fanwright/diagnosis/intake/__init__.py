"""What an owner says at the start, and the entries that it comes to."""
