"""Word lists that several rules share."""

from firmware_app.language.en.spoken.rule import table, words
from firmware_app.language.en.written import weekdays

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
MONTHS = frozenset(MONTH_NAMES)
SHORT_MONTHS = {month[:3]: month for month in MONTHS - {"May"}} | {"Sept": "September"}
DAYS = frozenset(weekdays.NAMES)
SHORT_DAYS = {day[:3]: day for day in DAYS} | table(
    "Tues=Tuesday, Weds=Wednesday, Thur=Thursday, Thurs=Thursday"
)
CALENDAR = MONTHS | DAYS | frozenset(SHORT_MONTHS) | frozenset(SHORT_DAYS)
UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905

# A number after one of these names a thing rather than counting it.
LABELS = words("""room gate platform track ward bay bed suite floor level hall gallery stand stall
    desk counter window door exit entrance terminal pier dock berth aisle shelf locker table seat
    row coach carriage cabin car bus route line tram train flight service highway junction zone
    block building wing unit flat apartment office studio screen theatre theater clinic lab lift
    elevator stop case exhibit item number no rm apt box page chapter section area lot form size
    type plan option group class grade vitamin hepatitis concourse park pod booth""")

DETERMINERS = words("a an the this that these those our your my his her its their each every")
JOINING_WORDS = words("and or but nor the a an of your our their my because")
# A sentence broken off at one of these cannot end there.
DANGLING = (DETERMINERS - words("this that these those her")) | words("""and or but nor so if as
    because although though while whereas unless until since when where which who whose whom that
    than of to in on at by for from with without into onto about near between through towards
    toward via per during including like such is are was were be been am has have had will would
    can could shall should may might must very just also i we he she they it's there's you'll
    you're we're i'm i'll i'd & + - – — /""")
FUNCTION_WORDS = (
    DETERMINERS
    | DANGLING
    | words("""it you there here then now each away long high tall wide deep old ago later earlier
    before after up down off over under only plus minus does thus always sometimes perhaps across
    us yes less onwards afterwards costs covers includes buys gets gives means takes
    applies remains holds opens closes leaves departs arrives runs stops goes shows serves""")
)
# Capitalised, these begin a sentence and are not somebody's name.
STARTERS = words("""A An The This That These Those There Here It Its I We You He She They Our Your
    My His Her Their And But Or So Then If When Where What Which Who Why How Is Are Was Were Do
    Does Did Can Could Would Should Please Just In On At For From To By After Before Take Turn Go
    Ask Follow Use Let Look See Have Enjoy Thanks Thank Yes No Not Also However Otherwise All Both
    Each Every Most Some Many Come Try Keep Walk Head Bring Check Call Welcome Feel Now""")
