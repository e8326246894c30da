"""Builds the process from the modules, engines and devices, and runs it."""
