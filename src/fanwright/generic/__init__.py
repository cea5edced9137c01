"""Cars with no description: their names, the generic circuits that they may have, and how likely each is."""
