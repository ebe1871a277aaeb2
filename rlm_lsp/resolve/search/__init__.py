"""Searches across files: what refers to a definition, what derives from a type, and what a call runs."""
