"""Checking our rules against the games that a studio's client recorded."""
