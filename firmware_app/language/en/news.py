"""What the visitor is told about staff, approvals and actions. Each line must be true when said."""

from firmware_app.contracts.commands import Mode
from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.escalation import Announcement, Matter, News

_SENT = "I've left a message for the staff. Nobody has seen it yet."
_LEAD_INS = {
    News.ANSWER: "Here is an answer from the staff.",
    News.RULE: "Please note this.",
    News.STRUGGLING: f"I don't seem to be much help. {_SENT}",
    News.SENT: _SENT,
    News.REPORTED: "Thank you. I've left the staff a report of that.",
    News.COMPLAINED: "I'm sorry. I've sent the staff your complaint. Nobody has seen it yet.",
    News.ALERTED: "I've sent the staff here an alert, but nobody has seen it yet.",
    News.UNSEEN: "Nobody has seen my message yet.",
    News.SEEN: "A member of staff has seen my message, but hasn't answered yet.",
    News.NOT_SENT: "I'm sorry, I can't send the staff a message.",
    News.NOT_APPROVED: "Sorry, I can't answer that just now.",
    News.ASKING_LEAVE: "I need to ask the staff first. One moment, please.",
    News.NOT_ALLOWED: "I'm sorry, I'm not allowed to do that.",
    News.NOT_POSSIBLE: "I'm sorry, I can't do that just now.",
}
# When one visit has raised several things, news of one must not pass for news of another.
_NAMING = {
    News.ANSWER: "Here is an answer from the staff about {}.",
    News.UNSEEN: "Nobody has seen my message about {} yet.",
    News.SEEN: "A member of staff has seen my message about {}, but hasn't answered yet.",
}
_SUBJECTS: dict[Concern | Matter, str] = {
    Concern.MEDICAL: "the person who needs help",
    Concern.FIRE: "the danger that you reported",
    Concern.LOST_CHILD: "the person who is lost",
    Concern.THREAT: "the threat",
    Concern.SELF_HARM: "keeping someone safe",
    Matter.COMPLAINT: "your complaint",
    Matter.FAULT: "the fault",
}
_DONE = "I've done that."
CANNOT_LOOK_UP = "Sorry, I can't look that up just now. Please ask a member of staff."
ALL_FIXED = (*_LEAD_INS.values(), _DONE, CANNOT_LOOK_UP)

NOTICES = {
    Mode.RUNNING: "",
    Mode.PAUSED: "Paused by the staff. Listening only for emergencies",
    Mode.STOPPED: "Switched off by the staff. Listening only for emergencies",
}
AWAITING_APPROVAL = "Waiting for the staff to approve my reply"


def lead_in(announcement: Announcement) -> str:
    """What comes before the operator's words."""
    if announcement.about and announcement.news in _NAMING:
        return _NAMING[announcement.news].format(_SUBJECTS.get(announcement.about, "your request"))
    is_bare = announcement.news is News.DONE and not announcement.text
    return _DONE if is_bare else _LEAD_INS.get(announcement.news, "")
