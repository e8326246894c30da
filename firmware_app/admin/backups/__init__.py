"""Backups: making, keeping and restoring them, and mending a damaged database from one."""
