"""Importers for the level files of two Unity kits."""
