"""A fast match-3 simulator that tells how hard a level is."""

import importlib as _importlib

from match3np import bots, plot
from match3np._arrays.dealing import random_boards, shuffle
from match3np._arrays.falling import apply_gravity, clear, refill
from match3np._arrays.matches import find_matches, has_move, legal_move_mask, swap
from match3np._arrays.notation import format_board, parse_board
from match3np._arrays.resolve import resolve
from match3np._core.cells import Special
from match3np._core.errors import IllegalMoveError, LevelError, Match3Warning
from match3np._core.statistics import Distribution
from match3np._engine.actions import Move
from match3np._io.formats import Format
from match3np._io.level_files import read_level
from match3np._io.lookup import example_level, example_levels
from match3np._io.plays.reading import read_plays
from match3np._io.rewriting import write_level
from match3np._level.level import Level
from match3np._level.position import Position
from match3np._play.game import Game
from match3np._play.turns import Turn, Wave
from match3np._studies.calibration.calibrate import calibrate
from match3np._studies.calibration.calibration import Calibration
from match3np._studies.check import check
from match3np._studies.compare import compare
from match3np._studies.designing.generate import generate
from match3np._studies.designing.retune import Retuning, retune
from match3np._studies.designing.suggest import Advice, suggest
from match3np._studies.designing.tune import Tuning, tune
from match3np._studies.funnel import funnel
from match3np._studies.luck import Luck, luck
from match3np._studies.progress_folders import read_progress
from match3np._studies.results.comparison import Comparison
from match3np._studies.results.results import Results, read_results
from match3np._studies.results.tables import write_table
from match3np._studies.simulate import simulate
from match3np._studies.sweep import sweep
from match3np._studies.verification.verify import Verification, verify
from match3np._views.drawing import draw
from match3np._views.report.writing import write_report
from match3np._views.widgets.opening import editor, widget

__version__ = "0.2.0"

__all__ = [
    "Advice",
    "Calibration",
    "Comparison",
    "Distribution",
    "Format",
    "Game",
    "IllegalMoveError",
    "Level",
    "LevelError",
    "Luck",
    "Match3Warning",
    "Move",
    "Position",
    "Results",
    "Retuning",
    "Special",
    "Tuning",
    "Turn",
    "Verification",
    "Wave",
    "apply_gravity",
    "bots",
    "calibrate",
    "check",
    "clear",
    "compare",
    "draw",
    "editor",
    "example_level",
    "example_levels",
    "find_matches",
    "format_board",
    "funnel",
    "generate",
    "has_move",
    "legal_move_mask",
    "luck",
    "parse_board",
    "plot",
    "random_boards",
    "read_level",
    "read_plays",
    "read_progress",
    "read_results",
    "refill",
    "resolve",
    "retune",
    "shuffle",
    "simulate",
    "suggest",
    "swap",
    "sweep",
    "tune",
    "verify",
    "widget",
    "write_level",
    "write_report",
    "write_table",
]


def __getattr__(name: str) -> object:
    """`env` needs Gymnasium, so it is imported when it is first used."""
    if name == "env":
        return _importlib.import_module("match3np.env")
    raise AttributeError(f"module 'match3np' has no attribute {name!r}")
