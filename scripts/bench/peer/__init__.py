"""A Pipecat bot on the `lite` models, to time Usher against. `launch` needs no Pipecat."""
