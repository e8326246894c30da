"""One visit: who is there, what it has gathered, and its end."""
