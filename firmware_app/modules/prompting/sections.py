"""The built-in prompt sections, and how any list of them is rendered."""

import logging
from collections.abc import Sequence

from firmware_app.contracts.prompt import PromptContext, Section
from firmware_app.contracts.state import Feeling
from firmware_app.language import language

log = logging.getLogger(__name__)

USER_STATE = "user_state"
SCENE = "scene"


def built_in() -> list[Section]:
    return [Section(SCENE, _scene), Section(USER_STATE, _user_state, "late")]


def _scene(context: PromptContext) -> str | None:
    """People only: told of a place, the model would invent things about it."""
    party = context.scene.party
    return language.line("prompt.in_view", count=len(party)) if party else None


def _user_state(context: PromptContext) -> str | None:
    """The visitor waits while this is read, and a glad one's words speak for themselves."""
    if context.user_state.feeling in (Feeling.NEUTRAL, Feeling.PLEASED, Feeling.EXCITED):
        return None
    stance = language.line(f"prompt.stances.{context.stance}")
    return language.line("prompt.visitor_state", feeling=context.user_state.feeling, stance=stance)


def render(sections: Sequence[Section], context: PromptContext) -> dict[str, str]:
    """Name to text, in order. A section that fails costs only itself."""
    texts = {}
    for section in sections:
        try:
            if text := section.render(context):
                texts[section.name] = text
        except Exception:
            log.exception("The prompt section %s failed", section.name)
    return texts
