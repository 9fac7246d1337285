"""Cell codes, errors, checks on arguments, and files as people save them."""
