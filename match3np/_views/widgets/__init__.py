"""The notebook widgets: a game to play or watch, and the level editor."""
