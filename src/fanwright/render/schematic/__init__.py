"""Schematics in service-manual style: shapes, their places, the wires between them, and the SVG."""
