"""`python -m match3np` is the `match3np` command."""

from match3np._cli import main

if __name__ == "__main__":
    main()
