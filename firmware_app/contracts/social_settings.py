"""The [social] settings, with their bounds."""

from datetime import datetime
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from firmware_app.contracts.table import Hours, Line, Share, Table

Span: TypeAlias = Annotated[float, Field(gt=0, le=100_000)]
Count: TypeAlias = Annotated[int, Field(ge=1, le=200)]
# The default of a tuning constant is in social/tuning.toml. If social/ has been deleted, nothing
# reads the constant and it has no value, but an operator's own value for it is still checked.
TUNED: Any = None


def is_within(hours: str, now: datetime) -> bool:
    """The hours may run past midnight."""
    (start, end), time = hours.split("-"), f"{now:%H:%M}"
    return start <= time < end if start <= end else not end <= time < start


class Capability(Table):
    on: bool


class Personality(Capability):
    nudge: Share = TUNED
    max_drift: Share = TUNED
    half_life_days: Span = TUNED


class Mood(Capability):
    max_step: Share = TUNED
    time_constant_min: Span = TUNED
    words_change_at: Share = TUNED


class Drives(Capability):
    shown_from: Share = TUNED
    arousal_share: Share = TUNED
    pleasure_share: Share = TUNED
    dominance_share: Share = TUNED
    trait_share: Share = TUNED
    intention_floor: Share = TUNED


class Narrative(Capability):
    episodes: Count = TUNED
    themes: Count = TUNED
    after_reflections: Count = TUNED
    after_hours: Span = TUNED
    shown_from: Share = TUNED


class Goals(Capability):
    proposed_at: Share = TUNED
    at_most: Count = TUNED
    cooldown_min: Span = TUNED
    dropped_below: Share = TUNED
    dropped_after_min: Span = TUNED
    failures: Count = TUNED
    every_turns: Count = TUNED
    liked_at_most: Count = TUNED
    uneasy_turns: Count = TUNED
    grave_turns: Count = TUNED
    grave_min: Span = TUNED
    mention: Annotated[list[Line], Field(max_length=20)]


class MentalModel(Capability):
    stated: Share = TUNED
    belief_hours: Span = TUNED
    desire_hours: Span = TUNED
    intention_hours: Span = TUNED
    shown_from: Share = TUNED
    dropped_below: Share = TUNED


class Profile(Capability):
    memories: Count = TUNED
    growth: Share = TUNED
    half_life_days: Span = TUNED
    stale_days: Span = TUNED


class Strategies(Capability):
    max_step: Share = TUNED
    venue_share: Share = TUNED


class Initiative(Capability):
    peak: Share = TUNED
    between_tries_s: Span = TUNED
    tries: Count = TUNED
    presence_s: Span = TUNED
    quiet_hours: Hours


class Hygiene(Capability):
    half_life_days: Span = TUNED
    low_below: Share = TUNED
    evicted_below: Share = TUNED


class SocialSettings(Table):
    remember: bool
    section_tokens: Annotated[int, Field(ge=0, le=600)]
    keep_days: Annotated[float, Field(ge=1, le=3650)]
    personality: Personality
    mood: Mood
    drives: Drives
    narrative: Narrative
    goals: Goals
    mental_model: MentalModel
    profile: Profile
    strategies: Strategies
    initiative: Initiative
    hygiene: Hygiene
