"""Readers for drive logs, recognised by their content."""
