"""Lets a model's clauses through one at a time, and has it try again when one is refused."""

from collections.abc import Callable, Iterable, Iterator

from firmware_app.language import language

ATTEMPTS = 3
# Until something is said, each try is a wait, and a long refused opening mostly comes again.
WASTED_WORDS = 5


def checked_clauses(
    write: Callable[[str], Iterable[str]], refuses: Callable[[str], bool], attempts: int = ATTEMPTS
) -> Iterator[str]:
    """`write(begun)` gives the clauses that go on from what has been said. `refuses` is shown the
    whole sentence so far, since a claim can span clauses. The result may stop in mid-sentence."""
    said, wasted = "", 0
    for _ in range(attempts):
        for clause in write(said):
            extended = f"{said} {clause}".lstrip()
            if refuses(language.text.split_sentences(extended)[-1]):
                wasted += len(clause.split())
                break
            said = extended
            yield clause
        else:
            if language.text.ends_sentence(said):
                return
        if not said and wasted >= WASTED_WORDS:
            return
        # "Oh!" alone is no reply, but a longer sentence is better than a wait for more.
        if language.text.ends_sentence(said) and len(said.split()) >= 4:
            return
