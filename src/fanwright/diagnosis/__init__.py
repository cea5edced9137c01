"""From what a person saw to the broken part, by simulating every fault."""
