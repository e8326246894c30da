"""The console's routes, a file for each page. Their docstrings go into docs/reference.md."""
