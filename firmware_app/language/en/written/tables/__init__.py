"""What the rows of a table say."""
