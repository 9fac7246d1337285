"""Cell codes, errors, compilation, random streams, and pictures of plain arrays."""
