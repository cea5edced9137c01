"""The model of a fan system: its parts, wires, rules and faults."""
