"""Fitting a bot to real players."""
