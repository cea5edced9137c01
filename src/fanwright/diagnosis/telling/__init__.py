"""What we ask the person, and what we tell them."""
