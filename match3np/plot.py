"""Plots of results, comparisons and sweeps. Each draws on `ax`, or on a new figure, and returns the matplotlib Axes."""

from match3np._views.plots.of_results import distribution, hard_cells, heat_map, win_rate
from match3np._views.plots.of_studies import comparison, difficulty_curve, funnel, sweep

__all__ = ["comparison", "difficulty_curve", "distribution", "funnel", "hard_cells", "heat_map", "sweep", "win_rate"]
