"""Studies of the code, which scripts/study runs. Each gives plain data."""
