"""Writes the stored results files of the current format: `python -m tests.results.stored_results`.

Run it when the format or the rules version goes up. The older files stay, and must still open.
"""

import match3np as m3
from match3np._random.seeds import RULES_VERSION
from match3np._results.parquet import FORMAT
from tests.studies.levels import ROOT, SMALL, YARD, first_legal

FOLDER = ROOT / "tests" / "fixtures"
BOTS = {"random": "random", "policy": first_legal, "position": "greedy"}


def fresh(kind):
    played = SMALL.replace(rules="saga", moves=6)
    if kind == "position":
        played = m3.Game(YARD.replace(name="Small", stars=[100, 900, 1500]), rng=1)
        played.play(played.hint())
    return m3.simulate(played, BOTS[kind], 20, rng=2**70 + 1)


def current_file(kind):
    return FOLDER / f"results-format-{FORMAT}-rules-{RULES_VERSION}-{kind}.parquet"


if __name__ == "__main__":
    for kind in BOTS:
        fresh(kind).save(current_file(kind))
