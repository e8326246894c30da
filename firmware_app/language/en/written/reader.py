"""Turns the blocks of an English document into passages."""
