"""Turns pictures into anonymous tracks. Someone seen from behind has no face, and so no track."""
