"""What a board can hold: the table of obstacles, and the contents of its cells."""
