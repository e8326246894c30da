"""The words that say what a question is about, as against those that only frame it."""

from firmware_app.language.en.words import key_words

# Verbs and measures that fit nearly any subject, and the people that a visitor asks for.
_FRAMING = frozenset(
    """
    able accept ahead allow allowed already always anybody anyone away back begin best big borrow
    bring buy call charge cheap cheaper come coming cost costs currently day deep doing done early
    else ever exactly expensive far fast fee fees getting goes guys happen heavy held help high
    hire hold hot hi kind large last late leave little long look lot love made make maybe
    moment most myself new next offer often old only other own pay permitted pick price prices
    provide put quite rent right round run said say see sell serve show size small somebody someone
    sort spot start starts stay still sure take takes tall thick thing things think try use used
    using visit weigh wide wondering year years
    er erm um uh mean meant wait rather instead yeah
    brother dad daughter family's father friend gran grandad grandma grandpa husband mom mother mum
    partner sister son wife
    how's there's that's it's what's when's where's who's we've we'll you've let's
    """.split()  # noqa: SIM905
)


def topic_words(text: str) -> list[str]:
    return [word for word in key_words(text) if word not in _FRAMING]


def is_topic_word(word: str) -> bool:
    return bool(topic_words(word))
