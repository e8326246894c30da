"""Tells two tables side by side from one that has an empty column in it."""

from firmware_app.language.en.written.columns import Role, role_of

_SUBJECTS = {Role.NAME, Role.PLACE, Role.KIND, Role.OTHER, Role.QUESTION}
_DAYS = {Role.DAY, Role.SEASON}
_OPENING = {Role.HOURS, Role.OPENS}


def stand_apart(left: list[str], right: list[str]) -> bool:
    """They do if each says something whole without the other, or both have the same column."""
    one, other = ([role_of(name) for name in side] for side in (left, right))
    if set(one) & set(other) - {Role.OTHER, Role.NOTE}:
        return True
    if Role.EVENT in one and other[0] not in (Role.NAME, Role.QUESTION):
        return bool(set(other) & _OPENING)  # an event has a place, a speaker and a price of its own
    if one[0] is Role.PLACE and other[0] in _DAYS:
        return False
    return _is_whole(one, other) and _is_whole(other, one)


def _is_whole(roles: list[Role], beside: list[Role]) -> bool:
    if roles[0] in _DAYS and Role.EVENT not in roles:
        return bool(set(roles) & _OPENING) or Role.EVENT not in beside
    return roles[0] in _SUBJECTS or Role.EVENT in roles
