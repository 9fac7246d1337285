"""Plots, the report, the widget and the Gymnasium environments."""
