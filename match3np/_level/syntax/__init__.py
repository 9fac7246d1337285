"""TOML and JSON text as plain values, for a level and for the file that it uses."""
