"""The small language of triggers, cells and actions that obstacles and specials share."""
