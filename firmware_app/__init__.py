"""Usher: an offline talking avatar for kiosks and robot heads."""

import os

# Read when numpy loads. After each product, its threads would spin on the cores that a model needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
