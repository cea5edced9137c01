"""What keeps a person and an engine from harm: `steps` rules on tests, and `driving` on whether to drive."""
