"""What scripts/prove-arm runs on each processor, and its comparison of the two."""
