"""A fast match-3 simulator that tells how hard a level is."""
