"""What could be wrong: sources of hypotheses, all behind the interface in `source.py`."""
