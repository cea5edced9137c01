"""A diagnosis in words: its verdict, its suspects and its next test."""
