"""Dates, ranges of dates and seasons, as people write them."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from firmware_app.contracts.documents import DateOrder
from firmware_app.contracts.errors import UsherError
from firmware_app.language.en.spoken.vocabulary import MONTH_NAMES
from firmware_app.language.en.written import weekdays
from firmware_app.language.en.written.times import TO
from firmware_app.language.en.written.weekdays import DAY

RECENT = timedelta(days=60)  # a date without a year may be this far past, and not next year's
AHEAD = timedelta(days=122)  # and this far ahead in the next year, before it is in doubt

FEASTS = {"christmas eve": (12, 24), "christmas day": (12, 25), "boxing day": (12, 26)}
FEASTS |= {"new years eve": (12, 31), "new years day": (1, 1)}
MONTH = rf"(?:{'|'.join(MONTH_NAMES)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?![a-z])\.?"
_NTH = r"\d{1,2}(?:st|nd|rd|th)?(?!\d|[:.]\d\d(?!\d)|\s?[ap]\.?m\b)"
_YEAR = r"(?:,? ?(?:1[5-9]|20)\d\d(?![\d:]|\s?[-–]\s?\d{4}\b)|[-/](?:20)?\d\d(?![\d:]| ?[a-z]{3}))"
_NUMERIC = r"\d{1,2}(?:/\d{1,2}/|-\d{1,2}-|\. ?\d{1,2}\. ?)(?:\d{4}|\d\d)(?![\d:]|\.\d)"
_ITS_DAY = rf"(?![a-z]+days){DAY}"  # "Mondays, 25 December" are two things
_DATE = (
    rf"(?:{_ITS_DAY},? )?(?:\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}(?!\d)"
    rf"|20\d\d[01]\d[0-3]\d\b|{_NUMERIC}"
    rf"|(?!24/7)\d{{1,2}}/\d{{1,2}}(?![\d/])"
    rf"|(?:the )?{_NTH}(?: of |\.? |[-/])?{MONTH}(?:{_YEAR}| [23]\d$)?"
    rf"|{MONTH}[ -](?:the )?{_NTH}(?:, [23]\d$|(?![-–]\d\d?\b){_YEAR})?"
    r"|christmas (?:eve|day)|boxing day|new year['’]?s (?:eve|day))"
    rf"(?: \({DAY}\))?"
)
DATES = (
    rf"(?P<days>(?:(?:{_ITS_DAY},? )?{_NTH}(?:, | and | & |{TO})){{1,6}})"
    rf"(?=(?:{DAY},? )?{_NTH} {MONTH})"
    rf"(?P<closing>{_DATE})"
    rf"|(?P<month>{MONTH}) (?P<low>{_NTH}){TO}(?P<high>{_NTH})(?! ?{MONTH})(?P<year>{_YEAR})?"
    rf"|(?P<limit>(?:from|until|till|starting) )?(?P<first>{_DATE})(?:{TO}(?P<last>{_DATE}))?"
    rf"|(?P<opening>{MONTH}(?: 20\d\d)?){TO}(?P<ending>{MONTH}(?: 20\d\d)?)"
    rf"|(?:in|during|throughout) (?P<only>{MONTH}(?: 20\d\d)?)(?! ?\d|{TO})"
)
_ORDINAL = r"(?:the )?(?:[12]?\d|3[01])(?:st|nd|rd|th)\b"
# A low one may count something else: "Saturday 1st team", "Monday 2nd and 4th of the month".
MONTHLESS = (
    rf"(?P<first>{_ITS_DAY},? (?!(?:the )?[1-5][a-z]{{2}}(?: ?[&/,] ?[1-5][a-z]{{2}}"
    rf"| (?!(?:from|at|to|until|open|closed|noon|and {DAY})\b)[a-z])){_ORDINAL})"
    rf"(?:{TO}(?P<last>(?:{_ITS_DAY},? )?{_ORDINAL}))?"
)
_NUMERIC_DATE = re.compile(rf"(?:{DAY},? )?(?<![\d./-]){_NUMERIC}|\b\d\d?/\d\d?$", re.I)


class WrongDate(UsherError):
    """It is written like a date, but there is no such day."""


class UnknownOrder(UsherError):
    """Nothing shows whether the day or the month is first, so no date in the file is safe."""


@dataclass(frozen=True)
class Dates:
    first: date | None
    last: date | None
    said: str  # "on Tuesday 4 May", "from April to October"
    yearly: bool = False  # a season or a feast, which comes round again
    is_guessed: bool = False  # neither a year nor a weekday says which year is meant
    is_in_doubt: bool = False  # only a guess gives its month, or puts it far into next year
    holiday: str = ""  # its days change from year to year, so it has none unless they are written


@dataclass(frozen=True)
class Calendar:
    today: date
    order: DateOrder | None = None  # the operator's word
    hint: DateOrder | None = None  # what the dates nearby show
    is_lenient: bool = False  # a date that could be read in two ways is a `WrongDate`
    months: frozenset[int] = frozenset()  # that the document names

    def informed_by(self, texts: list[str]) -> "Calendar":
        """Dates that can be read in only one order settle it for the rest, if they agree."""
        shown: set[DateOrder] = set()
        for text in texts:
            for found in _NUMERIC_DATE.finditer(text):
                readings = self._readings(found[0], self.today - RECENT)
                if len(readings) == 1 and found[0] != "24/7":
                    shown.update(readings)
        names = (m for text in texts for m in re.findall(rf"\b(?=[A-Z])(?i:{MONTH})", text))
        informed = replace(self, months=self.months | {_parts(name)[1] for name in names})
        if not shown:
            return informed
        return replace(informed, hint=shown.pop() if len(shown) == 1 else None)

    def monthless(self, found: re.Match[str]) -> Dates:
        """Reads a match of MONTHLESS. It is in doubt unless just one month that is named fits."""
        low, high = (int(re.sub(r"\D", "", t)) for t in (found["first"], found["last"] or found[0]))
        coming = (self.today - RECENT + timedelta(n) for n in range(365))
        days = [d for d in coming if (d.day, d.weekday()) == (low, weekdays.number(found[0]))]
        if not (days and high):
            raise WrongDate(f'"{found[0]}" has no month. Add one.')
        named = [day for day in days if day.month in self.months]
        first = (named or days)[0]
        last = next(d for d in (first + timedelta(n) for n in range(62)) if d.day == high)
        is_sure = len(named) == 1
        ends = [self._say(d) for d in (first, last)] if is_sure else [found["first"], found["last"]]
        said = "from {} to {}".format(*ends) if found["last"] else f"on {ends[0]}"
        return Dates(first, last, said, is_in_doubt=not is_sure)

    def dates_of(self, found: re.Match[str]) -> list[Dates]:
        """Reads a match of DATES."""
        far = max(self.today + AHEAD, date(self.today.year, 12, 31))
        return [
            replace(dates, is_in_doubt=dates.is_guessed and (dates.first or far) > far)
            for dates in self._dates_of(found)
        ]

    def _dates_of(self, found: re.Match[str]) -> list[Dates]:
        if found["opening"] or found["only"]:
            return [self._season(found["opening"] or found["only"], found["ending"])]
        if found["month"]:
            ends = (f"{found[n]} {found['month']}{found['year'] or ''}" for n in ("low", "high"))
            return [self._range(*ends)]
        if found["days"]:
            month = re.sub(rf"^(?:{DAY},? )?{_NTH}", "", found["closing"], flags=re.I)
            days = [day + month for day in re.findall(rf"(?:{DAY},? )?{_NTH}", found["days"], re.I)]
            if re.search(rf"{TO}$", found["days"], re.I):
                return [*map(self._single, days[:-1]), self._range(days[-1], found["closing"])]
            return [self._single(day) for day in (*days, found["closing"])]
        if found["last"]:
            return [self._range(found["first"], found["last"])]
        one = self._single(found["first"])
        if not found["limit"]:
            return [one]
        if found["limit"].lower().startswith(("from", "starting")):
            return [Dates(one.first, None, one.said.replace("on", "from", 1))]
        return [Dates(None, one.last, one.said.replace("on", "until", 1))]

    def _single(self, text: str) -> Dates:
        day = self._day(text, self.today - RECENT)
        feast = (day.month, day.day) in FEASTS.values() and not _parts(text)[0]
        if feast and not re.search(r"\d", text):
            return Dates(day, day, f"on {text}", feast, True)
        said = self._say(day, weekday=not feast, year=bool(_parts(text)[0]))
        return Dates(day, day, f"on {said}", feast, _is_guessed(text))

    def _range(self, opening: str, closing: str) -> Dates:
        dated = bool(_parts(opening)[0] or _parts(closing)[0])
        if _parts(opening)[0]:
            first = self._day(opening, self.today)
            last = self._day(closing, first)
        else:
            last = self._day(closing, self.today - RECENT)
            first = self._day(opening, last - timedelta(days=364))
        if last < first:
            raise WrongDate(f'"{opening}" is after "{closing}". Correct the dates.')
        # A season comes round again, and so does a break over Christmas.
        long = (last - first).days > 27 or (first.month, first.day) >= (12, 20)
        ends = (self._say(day, weekday=not long, year=dated) for day in (first, last))
        is_guessed = _is_guessed(opening) and _is_guessed(closing)
        return Dates(first, last, "from {} to {}".format(*ends), long and is_guessed, is_guessed)

    def _season(self, opening: str, closing: str | None) -> Dates:
        (began, first, _), (year, last, _) = _parts(opening), _parts(closing or opening)
        said = f"from {MONTH_NAMES[first - 1]} to" if closing else "in"
        said += f" {MONTH_NAMES[last - 1]} {year or ''}"
        wraps, yearly = last < first, not (began or year)
        year = year or (began + wraps if began else self.today.year + (last < self.today.month))
        end = date(year, last, monthrange(year, last)[1])
        return Dates(date(began or year - wraps, first, 1), end, said.strip(), yearly, yearly)

    def _day(self, text: str, earliest: date) -> date:
        readings = self._readings(text, earliest)
        if self.order and _is_numeric(text):
            readings = {order: day for order, day in readings.items() if order == self.order}
        if not readings:
            order = f" with --dates {self.order}" if self.order and _is_numeric(text) else ""
            weekday = ", or not on that weekday" if re.search(DAY, text, re.I) else ""
            raise WrongDate(f'"{text}" is not a real date{order}{weekday}. Correct it.')
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if self.hint:
            return readings[self.hint]
        either = " or ".join(self._say(day, weekday=False, year=False) for day in readings.values())
        raise (WrongDate if self.is_lenient else UnknownOrder)(
            f'"{text}" could be {either}. Add --dates dmy (day first) or --dates mdy (month first).'
        )

    def _readings(self, text: str, earliest: date) -> dict[DateOrder, date]:
        year, month, day = _parts(text)
        named = re.search(rf"\b{DAY}", text, re.I)
        ways: dict[DateOrder, tuple[int, int]] = {"dmy": (month, day)}
        if _is_numeric(text):
            ways["mdy"] = (day, month)
        readings = {}
        for order, (month, day) in ways.items():
            days = []
            for candidate in [year] if year else range(earliest.year - 1, earliest.year + 2):
                with suppress(ValueError):
                    days.append(date(candidate, month, day))
            coming = [each for each in days if year or each >= earliest][:1]
            if named:  # the weekday may show that it is the one gone by
                past = [each for each in days if each < earliest][-1:]
                coming = [d for d in coming + past if d.weekday() == weekdays.number(named[0])]
            if coming:
                readings[order] = coming[0]
        return readings

    def _say(self, day: date, weekday: bool = True, year: bool = True) -> str:
        said = f"{weekdays.NAMES[day.weekday()]} " * weekday + f"{day.day} "
        far = not self.today - RECENT <= day <= self.today + timedelta(days=305)
        return said + MONTH_NAMES[day.month - 1] + f" {day.year}" * (year and far)


def _is_guessed(text: str) -> bool:
    return not (_parts(text)[0] or re.search(rf"\b{DAY}", text, re.I))


def _is_numeric(text: str) -> bool:
    return not re.search(rf"{MONTH}|^\D*(?:\d{{4}}|$)", text, re.I)


def _parts(text: str) -> tuple[int, int, int]:
    """Year, month and day, with 0 for what is left out. Figures are taken as day first."""
    if feast := next((f for f in FEASTS if f in re.sub("['’]", "", text.lower())), None):
        return 0, *FEASTS[feast]
    if compact := re.search(r"(\d{4})(\d\d)(\d\d)", text):
        return int(compact[1]), int(compact[2]), int(compact[3])
    first, second, third, *_ = [*map(int, re.findall(r"\d+", text)), 0, 0, 0]
    if name := re.search(MONTH, text, re.I):
        month = [month[:3] for month in MONTH_NAMES].index(name[0][:3].title()) + 1
        year, day = (first, 0) if first > 99 else (second, first)
    else:
        year, month, day = (first, second, third) if first > 99 else (third, second, first)
    return year + 2000 * (0 < year < 100), month, day
