"""What control holds and does for the operator."""
