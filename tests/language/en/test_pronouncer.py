import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from piper.phonemize_espeak import EspeakPhonemizer

from firmware_app.language import language
from firmware_app.language.en.spoken.pronouncer import Pronouncer

spoken = Pronouncer({}).spoken


def rows(table):
    return [tuple(map(str.strip, row.split(" | "))) for row in table.strip().splitlines()]


MONEY = """
$500 | five hundred dollars
£14.50 | fourteen pounds fifty
£1 | one pound
£5.00 | five pounds
£1.05 | one pound and five pence
50p | fifty pence
$0.99 | ninety-nine cents
€2.5m | two point five million euros
12,50 € | twelve euros fifty
20 CHF | twenty Swiss francs
¥1,000 | one thousand yen
a £1 coin | a one pound coin
£5-£10 | five to ten pounds
£2-3m | two to three million pounds
$5 to $1 million | five dollars to one million dollars
Is that £5 each? | Is that five pounds each?
£2.40/hr | two pounds forty per hour
€18 pp | eighteen euros per person
prices in £ | prices in pounds
"""
NUMBERS = """
1887 | eighteen eighty-seven
2005 | two thousand and five
1,887 people | one thousand eight hundred and eighty-seven people
1500 visitors | one thousand five hundred visitors
In 1906 fires spread | In nineteen oh six fires spread
the 1920s | the nineteen twenties
under-5s | under-fives
100s of them | hundreds of them
1,000s of years | thousands of years
AD 79 | A-D seventy-nine
c. 1450 BC | circa fourteen fifty B-C
1914–18 | nineteen fourteen to eighteen
ages 5-11 | ages five to eleven
between 4-6 | between four and six
21st | twenty-first
3.14 | three point one four
1½ hours | one and a half hours
3/4 | three quarters
1/2 mile | half a mile
rated 4/5 | rated four out of five
15% | fifteen percent
Level -1 | Level minus one
1:50 scale | one to fifty scale
a staff to pupil ratio on all visits of 1:12 | a staff to pupil ratio on all visits of one to twelve
a 1:15 carer ratio | a one to fifteen carer ratio
The ratios talk is at 1:15 | The ratios talk is at one fifteen
U6s and U12s | under-sixes and under-twelves
2 * 3 | two times three
٣ or ３ | three or three
"""
LABELS = """
Room 3 | Room three
Room 101 | Room one oh one
Rooms 101 and 214 | Rooms one oh one and two fourteen
Room 210 holds 120 people | Room two ten holds one hundred and twenty people
Platform 9¾ | Platform nine and three quarters
service 365 days a year | service three hundred and sixty-five days a year
on 3/F or G/F | on the third floor or the ground floor
Gate 12B | Gate twelve B
Flight BA2490 | Flight B-A two four nine zero
Room 3 - 5 minutes away | Room three - five minutes away
350 W 42nd St. | three fifty West forty-second Street.
Henry VIII | Henry the Eighth
Elizabeth I was queen | Elizabeth the First was queen
World War II | World War two
Grade I listed | Grade one listed
"""
TIMES = """
17:30 | five thirty P-M
10:00 | ten o'clock
12:00 | twelve noon
00:00 | midnight
09:05 | nine oh five A-M
0900 hrs | nine A-M
0845-1715 | eight forty-five A-M to five fifteen P-M
shut at 1800. | shut at six P-M.
built from 1730 | built from seventeen thirty
at 1500 metres | at one thousand five hundred metres
05/06/2031 | five, six, twenty thirty-one
9am | nine A-M
9.30 p.m. daily | nine thirty P-M daily
at 9 a.m. Then go | at nine A-M. Then go
at 10.15 | at ten fifteen
at 10.15 in Room 101 in May | at ten fifteen in Room one oh one in May
at 10.15 m | at ten point one five metres
9–5 | nine to five
10:00-17:30 | ten o'clock to five thirty P-M
Mon–Fri | Monday to Friday
Sat & Sun | Saturday and Sunday
2027-03-09 | the ninth of March twenty twenty-seven
12/25/2026 | the twenty-fifth of December twenty twenty-six
on the 9th of March | on the ninth of March
9 March | the ninth of March
March 9th, 2027 | March the ninth, twenty twenty-seven
Sept. 3 | September the third
24–26 Dec | the twenty-fourth to the twenty-sixth of December
"""
MEASURES = """
2.5 t | two point five tonnes
19 m | nineteen metres
1 km | one kilometre
a 5 km walk | a five kilometre walk
a 10-15 min walk | a ten to fifteen minute walk
4ft 2in | four feet two inches
48 in tall | forty-eight inches tall
1 in 10 | one in ten
2 in high season | two in high season
18 mths | eighteen months
1/4 mile | a quarter of a mile
30 mins | thirty minutes
40 m² | forty square metres
-5°C | minus five degrees Celsius
2 x 500mg tablets | two times five hundred milligram tablets
55 x 40 cm | fifty-five by forty centimetres
12 x 2m tables | twelve times two metre tables
the stage is 4 x 3m in size | the stage is four by three metres in size
3 x 2 inches across | three by two inches across
Romans 12:8 | Romans twelve, eight
Luke 15:11-32 | Luke fifteen, eleven to thirty-two
1:1 lessons | one to one lessons
1h 45m | one hour forty-five minutes
2m visitors | two million visitors
a 65" screen | a sixty-five inch screen
Say "Room 5" twice | Say "Room five" twice
"""
WORDS_AND_ADDRESSES = """
Mr Li | Mister Li
Dr. Ng | Doctor Ng
St Paul's is on Mill St. | Saint Paul's is on Mill Street.
No. 5 | number five
e.g. tea, etc. | for example tea, et cetera.
approx. 5 | approximately five
020 7946 0123 | zero two zero, seven nine four six, zero one two three
(212) 555-0142 | two one two, five five five, zero one four two
In an emergency dial 999 | In an emergency dial nine nine nine
ext. 2204 | extension two two zero four
SW1A 1AA | S-W one eigh, one A-A
info@example.co.uk | info at example dot co dot U-K
https://example.org/visit. | example dot org slash visit.
the IT suite | the I-T suite
TELL US IF IT IS IN THE US | TELL us IF it IS IN THE U-S
Bend, OR 97701 | Bend, O-R nine seven seven zero one
24/7 | twenty-four seven
18+ | eighteen plus
#3 @ noon | number three at noon
tea/coffee w/ milk | tea or coffee with milk
"""
CODES = """
password: Oak_7!b. | password: capital O, eigh, K, underscore, seven, exclamation mark, B.
The password is fern. | The password is F, E, R, N, all in small letters.
The password is Elm9! | The password is capital E, L, M, nine, exclamation mark
The password is "my cat". | The password is M, Y, space, C, eigh, T, all in small letters.
Use code SUN20! | Use code S, U, N, two, zero, all in capitals
The code for the shed is 1984. | The code for the shed is one nine eight four.
The PIN is 204#. | The PIN is two, zero, four, hash.
Join with Owl#5x | Join with capital O, W, L, hash, five, X
Fern42. | capital F, E, R, N, four, two.
The dress code is 1920s. | The dress code is nineteen twenties.
The QR code is 100 metres on. | The QR code is one hundred metres on.
"""


@pytest.mark.parametrize(
    ("written", "said"),
    [
        row
        for table in (MONEY, NUMBERS, LABELS, TIMES, MEASURES, WORDS_AND_ADDRESSES, CODES)
        for row in rows(table)
    ],
)
def test_says_it_as_a_person_would(written, said):
    assert spoken(written) == said


@pytest.mark.parametrize(
    "text",
    [
        "MIX, DC, vitamin C and Malcolm X",
        "Thanks Mary I think that is the part I like.",
        "Tell Henry I said so.",
        "The password is printed on the menu, and no password is needed.",
        "The password is case-sensitive.",
        "Our code of conduct is simple.",
        "Size XL, and an IV drip.",
        "The Sun is out, and Jan sat down.",
        "A well-known café — no less.",
    ],
)
def test_leaves_ordinary_words_alone(text):
    assert spoken(text) == text


@pytest.mark.parametrize(
    ("written", "sounds"),
    [
        ("9am today", "eɪɛm"),
        ("Gate 12A is open", "twɛlv eɪ"),
        ("Block A is open", "blɑːk eɪ"),
        ("AD 79", "eɪdiː"),
        ("an AI guide", "eɪaɪ"),
        ("the ICU is", "aɪsiːjuː"),
        ("A&E", "eɪ ænd"),
    ],
)
def test_the_voice_says_letters_as_letters(written, sounds):
    (sentence,) = EspeakPhonemizer().phonemize("en-us", spoken(written))
    assert sounds in "".join(symbol for symbol in sentence if symbol not in "ˈˌʲ")


@pytest.mark.parametrize(
    ("entries", "written", "said"),
    [
        ({"Li": "Lee"}, "Mr LI's lift", "Mister Lee's lift"),
        ({"US": "you ess"}, "Join us in the US", "Join us in the you ess"),
        ({"new": "noo", "New Quay": "newkey"}, "new quay is new", "newkey is noo"),
        ({"Room 101": "the vault"}, "Room 101, Room 102", "the vault, Room one oh two"),
        ({"Henry": "Onree"}, "Henry IV", "Onree the Fourth"),
        ({"C++": r"see \1", ".*": "all"}, "C++ or C", r"see \one or C"),
        ({"5": "cinq", "Don": "Dohn"}, "5, don't pay £5.50", "cinq, don't pay five pounds fifty"),
        ({"a": "b", "b": "St c"}, "a b", "b St c"),
        ({f"name{n}": "x" * n for n in range(2000)}, "name3 name", "xxx name"),
    ],
)
def test_the_operator_wins(entries, written, said):
    assert Pronouncer(entries).spoken(written) == said


def has_figures(text):
    return any(char.isdigit() or unicodedata.category(char) == "Sc" for char in text)


FRAGMENTS = [*"0129£$€₿.,:/-–' ½²①٣Ⅷ%x", "00", "1887", "am", "March ", "Room ", "km", "th", "(0)"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_no_figure_reaches_the_voice(text):
    assert not has_figures(spoken(text))


@pytest.mark.parametrize("unit", ["9", "1,", "£1.", "a.", "1-"])
def test_endless_figures_are_still_said(unit):
    said = spoken(unit * 5000)
    assert said
    assert not has_figures(said)


@pytest.mark.parametrize(
    ("reply", "copied"),
    [
        ("Ring 020 7946 0123, or see www.example.org/a.", ("020 7946 0123", "www.example.org/a")),
        ("The password is Oak_7!b. Mail help@example.org.", ("Oak_7!b", "help@example.org")),
        ("The door code is 0451.", ("0451",)),
        ("Open 0845-1715 from 01-02-2031, for 1,250 people at £4.50.", ()),
    ],
)
def test_finds_what_a_visitor_would_copy(reply, copied):
    assert language.speech.to_copy(reply) == copied


def test_a_password_is_spelled_only_once_on_request():
    reply = language.speech.spelled("Spell that", "The password is Oak_7b.")
    assert spoken(reply).count("underscore") == 1
