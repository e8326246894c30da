"""What the console calls each setting when it speaks of one."""

# A setting that is not here is called by its table's label and its own last word.
_LABELS = {
    "persona": "Persona",
    "persona.preset": "Ready-made character",
    "persona.name": "Name",
    "persona.role": "Role",
    "persona.tone": "Tone",
    "persona.backstory": "Backstory",
    "persona.manner": "Manner",
    "persona.staff": "Who it sends people to",
    "persona.lines": "Its lines",
    "persona.examples": "Example turns",
    "persona.traits": "Character",
    "languages.also": "Other languages",
    "look": "Look",
    "look.character": "Face",
    "audio.microphone": "Microphone",
    "audio.speaker": "Loudspeaker",
    "audio.volume": "Volume",
    "audio": "Sound",
    "models.voice": "Voice",
    "speaking.pace": "Pace",
    "speaking.pronunciations": "Pronunciations",
    "talk.visit_timeout_s": "Seconds before a visit ends",
    "conduct.banned_topics": "Banned topics",
    "conduct.emergency_message": "Emergency message",
    "conduct.operator_text_only": "Use only my words",
    "control.fallback_message": "Message when no member of staff answers",
    "control.failures": "Failed turns before it calls the staff",
    "control": "Calls for staff",
    "privacy.recognition": "Recognising voices",
    "social.remember": "Letting visitors be remembered",
    "social.keep_days": "Days that a visitor is remembered",
    "social.goals": "Brings things up",
    "social": "Social skills",
    "retention": "Days that records are kept",
    "backup.folder": "Backup stick",
    "backup.keep": "Daily backups kept",
    "clock.zone": "Time zone",
    "array": "Microphone array",
    "body": "Servos",
    "lines": "Relays",
}


def label_of(name: str) -> str:
    table, *rest = name.split(".")
    while rest and f"{table}.{rest[0]}" in _LABELS:
        table = f"{table}.{rest.pop(0)}"
    words = " ".join(part for part in rest if part != "on").replace("_", " ")
    return ": ".join(filter(None, (_LABELS.get(table, table.capitalize()), words)))
