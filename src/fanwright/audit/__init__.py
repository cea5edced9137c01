"""What a fan really did, from a log, and whether that is right."""
