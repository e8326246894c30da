"""Written English as a person would say it."""
