"""Exercise pages that a reader can answer and have checked, with nothing installed."""
