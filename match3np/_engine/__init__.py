"""The rules of docs/rules.md, compiled, on bitboards."""
