"""How English documents write things, and how their facts are made into sentences."""
