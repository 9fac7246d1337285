"""The level value, and its checks."""
