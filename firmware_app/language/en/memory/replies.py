"""What Usher says about its memory, and what it raises unasked."""

from collections.abc import Sequence

from firmware_app.language.en.fixed import LINES


def all_known(name: str, told: Sequence[str], more: int) -> str:
    if not (name or told):
        return LINES.line("memory.nothing_yet")
    lines = [
        "Here's what you've told me.",
        LINES.line("memory.your_name", name=name) if name else "",
        *told,
    ]
    if more:
        lines.append(f"There's more, {more} in all, and staff can give you a full copy.")
    return " ".join(filter(None, lines))


def you_told_me(told: Sequence[str]) -> str:
    first, *rest = told
    if not first.startswith("You said"):
        keeps_capital = not first.startswith(("You", "The ", "A ", "An ", "In ", "When ", "Every "))
        first = f"You told me that {first if keeps_capital else first[0].lower() + first[1:]}"
    return " ".join([first, *rest])


def welcome(name: str, stage: int) -> str:
    return (
        f"{LINES.lines('memory.welcomes')[stage]}, {name}!"
        if name
        else f"{LINES.lines('memory.welcomes')[stage]}!"
    )


def still_so(told: str) -> str:
    return f"{you_told_me([told])} Is that still so?"


def its_day(valence: float, topic: str) -> str:
    how = "It's been a good one!" if valence >= 0.2 else "It's had its ups and downs."
    return (
        f"{how} {LINES.line('memory.popular', topic=topic)}"
        if topic
        else f"{how} It's been mostly chatting."
    )
