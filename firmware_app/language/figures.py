"""Writes out the figures in a phrasebook's language, for its voice."""

import re
from typing import Any

from firmware_app.contracts.language.phrases import Phrasebook

LONGEST_COUNT = 6  # digits. A longer number is a telephone's, or a code
_CURRENCIES = {"£": "GBP", "€": "EUR", "$": "USD"}
_NUMBER = r"\d{1,3}(?:[., ]\d{3})+(?!\d)(?:[.,]\d\d?(?!\d))?|\d+(?:[.,]\d\d?(?!\d))?"
_FIGURE = (
    rf"(?P<sign>[£€$]) ?(?P<price>{_NUMBER})"
    rf"|(?P<amount>{_NUMBER}) ?(?P<after>[£€$])"
    r"|(?P<dialled>(?:\+|\b0)\d[\d -]{5,}\d)"
    r"|\b(?P<hour>[01]?\d|2[0-4])(?::| ?h ?)(?P<minute>[0-5]\d)\b(?: (?:CLOCK)\b)?"
    r"|\b(?P<day>[0-3]?\d)\.(?= [A-Z])"  # an ordinal, as German writes dates
    rf"|(?P<count>{_NUMBER})(?P<percent> ?%)?"
)


def in_words(text: str, book: Phrasebook) -> str:
    from num2words import num2words

    def words(number: float, **how: Any) -> str:
        return str(num2words(number, lang=book.code, **how))

    def said(found: re.Match[str]) -> str:
        if sign := found["sign"] or found["after"]:
            amount = float(_value(found["price"] or found["amount"]))
            whole = words(amount, to="currency", currency=_CURRENCIES[sign])
            return re.sub(rf" \w+ {words(0)} \w+$", "", whole)
        if found["hour"]:
            count, minute = int(found["hour"]), int(found["minute"])
            hour = book.line("spoken.first_hour") if count == 1 else words(count)
            hour = book.line("spoken.hour", hour=hour, count=count)
            return book.line("spoken.minutes", hour=hour, minute=words(minute)) if minute else hour
        if found["day"] and book.line("spoken.ordinal_days"):
            return words(int(found["day"]), to="ordinal")
        if found["day"]:
            return f"{words(int(found['day']))}."
        digits = re.sub(r"\D", "", found["dialled"] or found["count"])
        if found["dialled"] or len(digits) > LONGEST_COUNT:
            return " ".join(words(int(digit)) for digit in digits)
        percent = f" {book.line('spoken.percent')}" if found["percent"] else ""
        return words(_value(found["count"])) + percent

    def apart(found: re.Match[str]) -> str:
        """From the letters of such as "3D"."""
        before, after = text[: found.start()][-1:], text[found.end() :][:1]
        return " " * before.isalpha() + said(found) + " " * after.isalpha()

    clock = "|".join(book.line("spoken.after_clock").split())
    return re.sub(_FIGURE.replace("CLOCK", clock), apart, text)


def _value(written: str) -> float:
    """A mark before three digits groups thousands, whichever language wrote it."""
    plain = re.sub(r"[., ](?=\d{3})", "", written).replace(",", ".")
    return float(plain) if "." in plain else int(plain)
