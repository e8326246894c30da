"""The avatar's story of its days: episodes with a valence, and the themes that run through them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from firmware_app.contracts.response import Move
from firmware_app.contracts.social import Exchanged
from firmware_app.language import language
from firmware_app.social import visit
from firmware_app.social.state import (
    DAY,
    HOUR,
    Context,
    Episode,
    Moment,
    Story,
    Theme,
    World,
    elapsed_s,
    faded,
)

THEME_HALF_LIFE_S = 2 * DAY
RECENT_EPISODES = 8
_VALENCE = {
    Move.INFORM: 0.4,
    Move.JOKE: 0.5,
    Move.DECLINE: -0.4,
    Move.REFUSE: -0.3,
    Move.ALERT: -0.5,
}


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    story, settings = world.own.story, context.settings.narrative
    reflections = (*story.reflections, *(_reflection(turn) for turn, _ in visit.turns(moments)))
    story = replace(story, reflections=reflections)
    if len(reflections) >= settings.after_reflections or (
        reflections and elapsed_s(reflections[0].at, context.now) >= settings.after_hours * HOUR
    ):
        story = _synthesised(story, context)
    return world.with_own(replace(world.own, story=story))


def top_topic(world: World, context: Context) -> str:
    themes = world.own.story.themes if context.settings.narrative.on else ()
    return next((theme.name for theme in themes if theme.is_topic), "")


def recent_valence(world: World) -> float:
    return fmean(episode.valence for episode in world.own.story.episodes[-RECENT_EPISODES:])


def section(world: World, context: Context) -> str | None:
    story, least = world.own.story, context.settings.narrative.shown_from
    if not story.themes:
        return None
    recent = sorted(story.episodes[-RECENT_EPISODES:], key=lambda episode: episode.valence)
    lines = [language.line("social.main_theme", theme=story.themes[0].name)]
    if recent[-1].valence > least:
        lines.append(language.line("social.high", theme=recent[-1].theme))
    if recent[0].valence < -least:
        lines.append(language.line("social.low", theme=recent[0].theme))
    return " ".join(lines)


def _reflection(turn: Exchanged) -> Episode:
    hour = turn.at.replace(minute=0, second=0, microsecond=0)  # the minute could single someone out
    if turn.abusive:
        return Episode(language.line("social.themes.unkindness"), -0.7, hour)
    usual = language.lines(f"social.themes.{turn.move}")
    theme = turn.topic or "".join(usual) or language.line("social.themes.small_talk")
    valence = _VALENCE.get(turn.move, 0.2) + 0.6 * (visit.engagement(turn) - 0.5)
    return Episode(theme, max(-1.0, valence), hour, bool(turn.topic))


def _synthesised(story: Story, context: Context) -> Story:
    settings = context.settings.narrative
    by_theme: dict[str, list[Episode]] = defaultdict(list)
    for reflection in story.reflections:
        by_theme[reflection.theme].append(reflection)
    left = faded(story.at, context.now, THEME_HALF_LIFE_S)
    themes = {theme.name: replace(theme, salience=theme.salience * left) for theme in story.themes}
    episodes = list(story.episodes)
    for name, each in by_theme.items():
        episodes.append(replace(each[-1], valence=fmean(one.valence for one in each)))
        before = themes[name].salience if name in themes else 0.0
        themes[name] = Theme(name, before + len(each), each[-1].is_topic)
    ranked = sorted(themes.values(), key=lambda theme: -theme.salience)[: settings.themes]
    return Story((), tuple(episodes[-settings.episodes :]), tuple(ranked), context.now)
