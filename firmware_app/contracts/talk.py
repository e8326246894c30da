"""The kinds of small talk that have written replies."""

from enum import StrEnum, auto


class TalkKind(StrEnum):
    """Each has its examples in training/talk, in a file of its name."""

    OPEN = auto()  # none of the others, so the language model replies

    NAME = auto()  # "Who are you?"
    ROLE = auto()  # "What's your job?"
    MAKER = auto()
    EMPLOYER = auto()
    AGE = auto()
    ORIGIN = auto()  # where it is from, or lives
    PETS = auto()
    FAMILY = auto()  # or friends, or a partner
    HOBBIES = auto()
    FOOD = auto()  # whether and what it eats and drinks
    SLEEP = auto()  # or dreams, or tires
    FEELINGS = auto()  # whether it has any, or is lonely, bored or alive
    BODY = auto()  # or gender
    LIKES = auto()  # any other taste or favourite of its own
    PAST = auto()  # any other fact of its life, or hope

    ABILITIES = auto()
    SENSES = auto()  # whether it has a camera or a microphone
    KEEPS = auto()  # whether it records or stores anything
    LANGUAGES = auto()

    GREETING = auto()
    HOW_ARE_YOU = auto()
    IM_FINE = auto()  # "Not bad, thanks"
    NICE_TO_MEET = auto()
    THANKS = auto()
    FAREWELL = auto()
    GOOD_WISHES = auto()  # "Merry Christmas"
    APOLOGY = auto()
    COMPLIMENT = auto()
    AFFECTION = auto()  # "I love you", "Will you be my friend?"
    TEASING = auto()  # "You're not very clever"
    LAUGHTER = auto()
    ASSENT = auto()  # "OK", "I see", "Yes"
    DISSENT = auto()  # "No thanks", "Not really"
    JOKE = auto()
    RIDDLE = auto()  # or a game
    FUN_FACT = auto()
    STORY = auto()
    SONG = auto()  # or a poem, or a dance
    MEANING_OF_LIFE = auto()
    OTHER_ROBOTS = auto()  # "Do you know Siri?"
    TAKEOVER = auto()  # "Will robots take our jobs?"
    CHANGE_ME = auto()  # "Can I call you Bob?", "Use another voice"

    BIRTHDAY = auto()  # the visitor's own, or a companion's
    BORED = auto()
    GRIEF = auto()  # a death, or a grave illness


# What a persona says of these outranks the written replies.
ABOUT_ITSELF = frozenset(
    {
        *(TalkKind.NAME, TalkKind.ROLE, TalkKind.MAKER, TalkKind.EMPLOYER, TalkKind.AGE),
        *(TalkKind.ORIGIN, TalkKind.PETS, TalkKind.FAMILY, TalkKind.HOBBIES, TalkKind.FOOD),
        *(TalkKind.SLEEP, TalkKind.FEELINGS, TalkKind.BODY, TalkKind.LIKES, TalkKind.PAST),
    }
)
# The settings in force answer these, so they have no written replies.
FROM_SETTINGS = frozenset({TalkKind.ABILITIES, TalkKind.SENSES, TalkKind.KEEPS, TalkKind.LANGUAGES})

# What each manner has lines for, and so the keys of `persona.lines`.
LINE_KINDS = (
    *(kind.value for kind in TalkKind if kind not in {TalkKind.OPEN, *FROM_SETTINGS}),
    *("opener", "riddle_right", "riddle_wrong", "abilities_lead", "asks_if_ai"),
    *("dont_know", "off_topic", "cannot_confirm", "no_more", "all_right", "ask_again", "apologise"),
    *("unsure_question", "unsure_remark", "banned_topic", "abuse", "harmful", "instruction"),
)
RIDDLE_MARK = "|"  # stands between a riddle and its answer
