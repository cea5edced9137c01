"""How likely each hypothesis is, given what was seen."""
