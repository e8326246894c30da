"""`usher bench` measures an owner's board and venue. Studies of the code are in scripts/bench."""
