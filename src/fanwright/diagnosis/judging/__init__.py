"""What the belief comes to: which entries count, whether to drive, and whether a repair has worked."""
