"""What visitors say about themselves, and how it is said back."""
