"""The computer's decision, as one pure step."""
