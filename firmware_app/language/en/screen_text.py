"""The fixed words on the screen."""

from firmware_app.contracts.face import Activity

ACTIVITY_WORDS = {
    Activity.IDLE: "Ready",
    Activity.LISTENING: "Listening",
    Activity.THINKING: "Thinking",
    Activity.SPEAKING: "Speaking",
}
AI_BADGE = "AI"
AI_NOTICE = "I am an AI, not a person"
VISITOR_LABEL = "You"
# A headline and a line under it, shown while there are no captions.
INVITATIONS = {
    Activity.IDLE: ("Hello there!", "Talk to me. I’d love to chat."),
    Activity.LISTENING: ("Go ahead", "I’m all ears."),
}
BUTTON_INVITATION = ("Hello there!", "Hold the button and talk.")
MUTED_INVITATION = ("I can’t hear", "Unmute me to talk.")
MUTED_WORD = "Muted"
MUTE_BUTTON = ("Mute", "Unmute")
# The large button's label, and a line under it.
TALK_BUTTON = ("Hold to talk", "")
TALK_BUTTON_NOISY = ("Hold to talk", "It’s loud in here")
TALK_BUTTON_HELD = ("Talk now", "Then let go")
UNMUTE_BUTTON = ("Mic is off", "Tap to unmute")

TOUCH_INVITATION = ("Hello there!", "Tap Type to ask me something.")  # with no microphone
YES, NO = "Yes", "No"  # shown, and typed for the visitor
# By the name of the control.
LABELS = {
    "keyboard": "Type",
    "repeat": "Repeat",
    "staff": "Staff",
    "options": "Options",
    "low": "Lower",
    "close": "Close",
    "more": "More",
    "quieter": "Quieter",
    "louder": "Louder",
    "large": "Larger text",
    "contrast": "High contrast",
    "slow": "Slower speech",
    "space": "space",
    "send": "Send",
    "symbols": "123",
    "yes": YES,
    "no": NO,
}
RAISE_LABEL = "Raise"
LETTERS_LABEL = "abc"
VOLUME_LABEL = "Volume"
# Rows of ten, ten and seven keys. Symbols have an eighth, where letters have the shift key.
LETTER_KEYS = ("qwertyuiop", "asdfghjkl'", "zxcvbnm")
SYMBOL_KEYS = ("1234567890", "-/:()&@£$€", ',!";%+#=')
SENTENCE_KEYS = ".?"  # with both
DRAFT_HINT = "Type here"
KEYPAD_HINT = "Your code"
CODE_HINT = "Keep this code, and don’t share it."
QR_HINT = "Scan for more"
_WAYS = (
    "Behind you",
    "Behind you, to your left",
    "To your left",
    "Ahead, to your left",
    "Straight ahead",
    "Ahead, to your right",
    "To your right",
    "Behind you, to your right",
)


def way(degrees: float) -> str:
    """The visitor faces the avatar, so what is ahead of it is behind them."""
    return _WAYS[round(degrees / 45) % 8]


def length_used(characters: int, most: int) -> str:
    return f"{characters}/{most}"
