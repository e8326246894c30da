"""What makes the screen a venue's own."""

import re
from dataclasses import dataclass

from firmware_app.contracts.panel import Picture

# All that `look.logo` can name, relative to the data folder. Any other value shows no logo.
LOGO_NAME = re.compile(r"pictures/logo-[0-9a-f]{24}\.(png|jpg|gif|webp)")


@dataclass(frozen=True, eq=False)  # by identity, as it is compared in every frame
class Logo:
    picture: Picture  # without its margins, and with its alpha premultiplied
    ground: tuple[float, float, float] | None = None  # the plain colour that it came on, if any
    outline: tuple[tuple[float, float, float], ...] = ()  # colours at its see-through edges


@dataclass(frozen=True)
class Branding:
    name: str = ""
    idle_line: str = ""
    logo: Logo | None = None
