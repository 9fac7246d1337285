"""Finding the few edits that bring a level to a target."""
