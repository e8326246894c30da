"""How a language's documents state their facts."""

from typing import Protocol


class Documents(Protocol):
    pass
