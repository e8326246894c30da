"""Arithmetic on the spans at which things are open or on."""

from datetime import date, datetime, time, timedelta

from firmware_app.contracts.documents import Passage, When

USUAL_LENGTH = timedelta(minutes=30)  # how long an event with no end is taken to be still on
FARTHEST = timedelta(days=366)  # how far past its closures an event's next sitting is looked for


def falls_on(when: When, day: date) -> bool:
    in_season = (when.first_day or day) <= day <= (when.last_day or day)
    return in_season and (not when.weekdays or day.weekday() in when.weekdays)


def span_on(when: When, day: date) -> tuple[datetime, datetime]:
    """It may end on the next day."""
    start = datetime.combine(day, when.start or time.min)
    if not when.end:
        return start, datetime.combine(day, time.max)
    end = datetime.combine(day, when.end)
    return start, end + timedelta(days=end <= start)


def sitting_on(when: When, day: date) -> tuple[datetime, datetime]:
    start, end = span_on(when, day)
    return start, start + USUAL_LENGTH if when.start and not when.end else end


def next_start(event: Passage, now: datetime) -> datetime | None:
    """The start of the first sitting that has not ended, or None if the event is over."""
    starts = []
    closures = [when for when in event.when if when.closed]
    for when in (when for when in event.when if not when.closed):
        day = max(now.date() - timedelta(1), when.first_day or date.min)
        while (
            day <= (when.last_day or date.max)
            and day < max(now.date(), when.first_day or date.min) + FARTHEST
        ):
            if falls_on(when, day) and not any(falls_on(each, day) for each in closures):
                start, end = sitting_on(when, day)
                if end > now:
                    starts.append(start)
                    break
            day += timedelta(1)
    return min(starts, default=None)


def is_over(event: Passage, now: datetime) -> bool:
    return any(not when.closed for when in event.when) and not next_start(event, now)
