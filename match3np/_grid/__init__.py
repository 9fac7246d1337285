"""The int8 array functions, for one board or any stack."""
