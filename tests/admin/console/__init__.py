"""A package, so that its one appliance stops when its last test has run."""
