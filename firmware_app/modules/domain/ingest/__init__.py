"""Turns a venue's files into passages: format readers give blocks, and blocks give facts."""
