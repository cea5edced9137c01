"""Results as text, drawings, charts and printable pages."""
