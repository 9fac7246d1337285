"""The level value, its checks, its files and the importers."""
