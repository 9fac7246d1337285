"""Kinds of obstacle: the catalog, and those that a level declares."""
