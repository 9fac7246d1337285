"""Other programs' files as plain values, which can be changed and put back with every other byte kept."""
