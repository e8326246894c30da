"""One turn, from the visitor's words to the last word played."""
