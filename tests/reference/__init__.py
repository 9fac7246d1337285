"""docs/rules.md in plain Python. It is written from that page alone, and imports nothing from match3np.

`classic` has the rules on bare boards of any size. `game.Game` plays whole levels from their keys, which are trusted:
refusing bad ones is the product's job.
"""
