"""Turns a venue's files into passages: each format gives blocks, which the language reads."""
