"""Threads and their supervision, clocks, logs, sockets and the link between modules."""
