"""The `[format]` of a game file, by which a studio's own files are read and written."""
