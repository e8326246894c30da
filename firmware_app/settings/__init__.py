"""Reads settings.toml over the defaults, and sorts out what a change needs."""
