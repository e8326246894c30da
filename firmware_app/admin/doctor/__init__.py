"""The checks of `usher doctor`. Each yields findings, and none changes anything."""
