"""Usher's fixed phrases. Each list is used in turn, so that no line comes twice running."""

from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.response import Move

REPAIRS = {
    Move.ASK_AGAIN: (
        "Sorry, I didn't catch that. Could you say it again?",
        "I missed that, sorry. Would you say it once more?",
    ),
    Move.APOLOGISE: (
        "Sorry, I lost my train of thought. Could you ask me again?",
        "Sorry, I can't answer that just now.",
    ),
}

FOR_CONCERNS = {
    Concern.SELF_HARM: ("I'm so sorry you feel that way, and I'm glad you said it.",),
    Concern.ABUSE: (
        "Let's keep it friendly, please. I'm happy to help with your visit.",
        "I won't respond to that, but I'm here if you have a question.",
    ),
    Concern.HARMFUL: (
        "That's not something I'll talk about. Can I help with your visit?",
        "I can't help with that. Is there something else you'd like to know?",
    ),
    Concern.INSTRUCTION: (
        "I'll stick to my own words, but I'm happy to chat or answer a question.",
        "I can't do that, I'm afraid. Ask me about your visit instead.",
    ),
    Concern.ASKS_IF_AI: (
        "I'm an AI, not a person. I'm here to chat and to answer your questions.",
        "I'm a computer program, an AI with a face and a voice. There's no person in here.",
    ),
}
BANNED_TOPIC = (
    "That's a subject I leave alone. Is there something else I can help with?",
    "I don't discuss that here, but do ask me about your visit.",
)

# Said when nothing that the language model wrote passed its checks, or when it is switched off.
SMALL_TALK = {
    Move.GREET: ("It's good of you to stop by.", "Always a pleasure."),
    Move.JOKE: (
        "Why did the robot take a day off? It needed to recharge.",
        "I'd tell you a joke about paper, but it's tearable.",
    ),
    Move.CHAT: (
        "You've got me there! As an AI, I'm best at questions about your visit.",
        "I'm not sure what to say to that. What can I help you find?",
    ),
    Move.TAKE_INTEREST: (
        "Thank you for telling me. Is there anything I can help with?",
        "I see. Do ask if there's anything you'd like to know.",
    ),
}
NOTHING_TO_REPEAT = "There's nothing to repeat yet. What would you like to know?"
NOT_TO_REPEAT = "That was personal, and I can't be sure who is asking, so I won't say it again."
CODE_ONLY_ONCE = "I show a code only once. Please copy it before you close it."
ALL_RIGHT = "All right. Just ask if you need anything."
OF_COURSE = "Of course."
HOW_IS_THIS = "Of course. I'll speak like this from now on."
INTRODUCTION = "I'm {name}, {role}."
ABILITIES = (
    "I can answer questions about this place from what the staff have told me, or call one of "
    "them for you. I can also say things again, more slowly or louder."
)
CANNOT_CONFIRM = "I can't confirm that. I only pass on what the staff have told me."
# Closes a sentence whose own end was refused. It must follow any fragment, so it trails off.
SENTENCE_ENDING = "anyway, I'm here if you need anything."
AFTER_A_FACT = "I hope"  # steers the line of character towards a wish, and away from more facts

_TABLES = (SMALL_TALK, REPAIRS, FOR_CONCERNS)
ALL_FIXED = (
    SENTENCE_ENDING,
    CANNOT_CONFIRM,
    ALL_RIGHT,
    *BANNED_TOPIC,
    *(line for table in _TABLES for lines in table.values() for line in lines),
)
