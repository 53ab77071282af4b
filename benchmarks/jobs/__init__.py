"""The jobs of waits.py, and the files that they read."""
