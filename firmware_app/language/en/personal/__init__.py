"""What visitors say about themselves, and the details that could tell who they are."""
