"""Enough verbs to find where the subject of a plain sentence ends."""

from firmware_app.language.en.spoken.rule import words

BE = words("is are was were isn't aren't wasn't weren't")
AUXILIARIES = BE | words("""has have had can cannot can't could may might must mustn't shall should
    will won't would do does did don't doesn't didn't hasn't haven't""")

# Those that are as often nouns ("tours", "shows") are left out.
_REGULAR = words("""accept allow appear apply arrive ask attract belong borrow call carry
    celebrate circle close collect connect contain continue cover create depart depend depict
    describe develop die enjoy enter expire explain explore feature fill finish follow happen
    honour honor include invite join last live look measure move need occupy offer open operate
    overlook own prefer protect provide raise reach receive recommend remain reopen require
    return save seem serve smell start stay stop stretch support travel treat use wait want wash
    weigh welcome bloom date house""")
_IRREGULAR = """become became, begin began, bring brought, build built, buy bought, come came,
    cost cost, eat ate, fly flew, find found, get got, give gave, go went, grow grew, hang hung,
    hold held, keep kept, lead led, leave left, lend lent, let let, lie lay, make made, mean meant,
    meet met, pay paid, run ran, see saw, sell sold, sink sank, sit sat, spend spent, stand stood,
    take took, teach taught, tell told, wear wore, win won, write wrote"""
_PAIRS = [pair.split() for pair in _IRREGULAR.split(",")]


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("ch", "sh", "o")) else "s")


def _past(verb: str) -> str:
    return _third_person(verb).removesuffix("s").removesuffix("e") + "ed"


PLAIN = _REGULAR | {plain for plain, _ in _PAIRS}
THIRD_PERSON = frozenset(map(_third_person, PLAIN))
PAST = frozenset(map(_past, _REGULAR)) | {past for _, past in _PAIRS}
VERBS = AUXILIARIES | PLAIN | THIRD_PERSON | PAST
COMMANDS = (PLAIN - words("open close last date house cost stop return live welcome")) | words("""
    please do don't never always turn walk go head press ring book check show put place switch
    scan visit touch feed pick climb wash respect supervise report dial speak see note hire rent
    refill change read print charge drink swim play watch rest relax store park try tap dig sit
    collect weigh withdraw post top recycle study browse order pray""")
