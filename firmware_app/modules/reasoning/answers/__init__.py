"""One handler for each kind of thing that a visitor may want. The router orders them."""
