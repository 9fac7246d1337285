"""Pictures, plots, reports and widgets."""
