"""The grounds of a verdict, what to know before a repair, and how to find a part."""
