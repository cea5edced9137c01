"""Checking a design before it is wired: its mistakes, and how it fails."""
