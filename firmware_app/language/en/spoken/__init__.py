"""Written English as a person would say it."""

from firmware_app.language.en.spoken.pronouncer import Pronouncer

__all__ = ["Pronouncer"]
