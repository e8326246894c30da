"""Prices: read from cells and lines, and made into sentences."""

import re
from decimal import Decimal

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.language.en.spoken.rule import table, words
from firmware_app.language.en.written import grammar, nouns
from firmware_app.language.en.written.context import Context, fact
from firmware_app.language.en.written.grammar import (
    a,
    first_word,
    head_noun,
    inline,
    is_plural,
    singulars,
    tokens,
)
from firmware_app.language.en.written.subjects import is_sentence
from firmware_app.language.en.written.weekdays import DAY

_SIGNS = table("gbp=£, pound=£, pounds=£, usd=$, dollar=$, dollars=$, eur=€, euro=€, euros=€")
_CURRENCY = (
    r"(?:US|CA?|AU?|NZ)?\$|[£€¥₹]|(?<![a-z])(?:GBP|USD|EUR|CAD|AUD|NZD|CHF|SEK|NOK|DKK|JPY|INR|ZAR"
    r"|kr|pounds?|dollars?|euros?)(?![a-z])"
)
_NUMBER = r"\d{1,3}(?:[,.' ]\d{3})+(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,]\d+|[.,]-)?"
AMOUNT = rf"(?:{_CURRENCY}) ?(?:{_NUMBER})|(?:{_NUMBER}) ?(?:{_CURRENCY})|\b\d\d?[p¢](?!\w)"
FREE = r"free(?: of charge| entry| admission)?|no charge|no cost|complimentary|gratis"
_PRICE = re.compile(
    rf"(?P<lead>(?:from|up to|about|only) )?(?:(?P<free>{FREE})(?![\w-])|(?P<amount>{AMOUNT}))"
    r"(?P<tail>.*)",
    re.I,
)
_PERIOD = r"(?:/ ?|(?:per|an?|each) )[a-z]+(?: per [a-z]+)?|each|pp|(?:month|year|week|annual)ly"
_BARE_PRICE = re.compile(rf"(?:from )?(?:{AMOUNT})(?: ?(?:{_PERIOD}))?", re.I)
_PRICED = re.compile(
    r"(?P<name>[^£$€?]{2,90}?[^\s£$€?])[ ,:(–—-]+(?:(?:for|at|from|only|just) ){0,2}"
    rf"(?:{AMOUNT})[^?]{{0,40}}",
    re.I,
)
# In "from 12.50" or "5 per day", where the header has the currency.
_BEFORE_BARE_FIGURE = re.compile(
    r"^(?:(?:from|up to|about|only) )?"
    rf"(?=(?:{_NUMBER})(?:$| ?[-–] ?(?:{_NUMBER})$| ?/ ?[a-z]| (?:per|each|pp)\b))",
    re.I,
)
_FIXED = re.compile(
    rf"\b(?:costs?|is|are) (?:{FREE}|(?P<amount>(?:{_CURRENCY}) ?"
    r"(?P<figure>\d+(?:,\d{3})*(?:\.\d\d)?)))(?: each| per person)?\.$",
    re.I,
)
_AFTER_FREE = grammar.PREPOSITIONS | words("if when but and all")
_PRICE_WORDS = r"\b(?:prices?|costs?|fees?|charges?|rates?|amount|tariff)\b"
_PERIODS = table("hourly=an hour, daily=a day, weekly=a week, monthly=a month, annual=a year")
_SOLD = words("ticket pass membership fare permit subscription admission entry")
_ON_SALE = nouns.PURCHASES | nouns.EVENTS | nouns.UNCOUNTED - {"time"}
_SUMS = words("discount supplement surcharge fine total refund saving spend minimum maximum")
_TOTALS = words("total subtotal sub-total tax vat tip balance due basket cart")
_FLOAT_ERROR = Decimal("0.00001")
_SIZES = words("""small medium large regular single double twin standard deluxe superior family
    annual monthly weekly daily day return full half premium basic life individual joint""")
_AGES = re.compile(r"(?:under|over|aged?s?)[ -]\d+s?\b|\d+ ?(?:\+|and (?:over|under))", re.I)
_DURATION = re.compile(
    r"(?:up to |over |first |each )?[\d–\- to]+ ?(?:hours?|hrs?|min\w*|days?)\b", re.I
)


def currency_in(text: str) -> str:
    found = re.search(_CURRENCY, text, re.I)
    return found[0] if found else ""


def is_bare_price(text: str) -> bool:
    """Whether it gives a price and does not say of what."""
    return bool(_BARE_PRICE.fullmatch(text))


def priced_name(line: str) -> str:
    """What a line such as "Leek soup £5 (V)" gives the price of, if it is such a line."""
    found = _PRICED.fullmatch(line)
    return found["name"] if found and not is_sentence(found["name"]) else ""


def read_price(cell: str, currency: str | None = None) -> str:
    """As it is said: "£8", "free", "from €3 each". A bare figure counts if `currency` is given."""
    cell = grammar.unstopped(cell)
    if currency is not None and re.fullmatch(_NUMBER, cell):
        return _amount(cell, currency)
    if currency:
        cell = _BEFORE_BARE_FIGURE.sub(lambda lead: lead[0] + currency, cell)
    found = _PRICE.fullmatch(cell)
    if not found:
        return ""
    tail = re.sub(r"^ ?/ ?(?=[a-z])", " per ", found["tail"]).rstrip("*")
    tail = re.sub(rf"^ ?[-–] ?(?={AMOUNT}|\d)", " to ", re.sub(r"^ ?pp\b", " per person", tail))
    if found["free"]:
        is_price = not tail[1:2].isalpha() or tail[0] != " " or tokens(tail)[0] in _AFTER_FREE
        return f"free{tail}" if is_price else ""
    amount = found["amount"]
    # In "£2.5m" and "£5 100 tokens", the figure alone is not the price.
    is_whole = not (found["tail"][:1].isalpha() or (re.search(r"\d \d", amount) and tail))
    if is_whole and (sign := currency_in(amount)):
        amount = _amount(amount.replace(sign, "").strip(), sign)
    if amount == "free" and (found["lead"] or re.match(r" to ", tail)):
        amount = found["amount"]
    return (found["lead"] or "").lower() + amount + tail


def _amount(figure: str, currency: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", figure):
        raise UsherError(
            f'the price "{figure}" could be in thousands or not. '
            "Write it with two decimal places, or with no point."
        )
    parts = re.fullmatch(r"(.*?)(?:[.,](\d\d?|\d{4,}|-|(?<=^0.)\d+))?", figure)
    assert parts
    value = Decimal(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or "0").replace("-", "0"))
    if not value:
        return "free"
    # A spreadsheet's 12.4999999 is 12.50, but a rate of 0.125 is not to be rounded.
    is_pence = abs(value - Decimal(f"{value:.2f}")) < _FLOAT_ERROR
    said = f"{value:,.2f}".removesuffix(".00") if is_pence else str(value)
    sign = _SIGNS.get(currency.lower(), currency)
    return f"{said} {sign}" if sign.isalpha() else sign + said


def tell_price(
    item: str, price: str, context: Context, sort: str = "", column: str = "", note: str = ""
) -> Passage:
    """`sort` heads the column of items, and `column` heads the column of this price.

    A sum of money may be a prize, a limit or a discount, so only what is surely sold "costs" it.
    """
    name, condition = item_name(item, sort, context), price_condition(column)
    noun = head_noun(item)
    if price == "free" and noun in _TOTALS:
        raise UsherError("it is a sum that has not been worked out.")
    is_priced = re.search(_PRICE_WORDS, column, re.I) and "amount" not in tokens(column)
    is_listed = is_priced or is_tariff(column) or context.is_prices
    is_known = noun in _ON_SALE or name != inline(item)
    is_thing = noun not in nouns.ATTRIBUTES | _SUMS and item[0].isalpha() and not is_sentence(item)
    is_thing &= first_word(item) not in grammar.PREPOSITIONS
    offers = nouns.PLACES | _ON_SALE
    is_offered = context.is_prices or not context.owner or head_noun(context.owner) in offers
    is_sold = is_listed and (is_known or is_thing) if column else is_known and is_offered
    if is_people(item) or (is_sold and "," not in item):
        text = f"{costs(name, price)} {condition}".strip()
    else:
        text = f"{item}: {price} {condition}".strip()
    owner = "" if context.is_under_entry else context.owner
    if owner and not (singulars(owner) - {"the"}) <= singulars(text):
        text = f"{owner}: {text}"
    if context.limit:
        text += f" ({inline(context.limit)})"
    elif context.when and not context.is_events and context.heading not in text:
        text += f" ({context.heading})"
    note = grammar.unstopped(inline(note))
    return fact(f"{text} ({note})" if note else text, Kind.PRICE, item)


def fixed_price(sentence: str) -> tuple[str, Decimal] | None:
    """As written and as a number, if the sentence ends in one price and no condition on it."""
    if not (found := _FIXED.search(sentence)):
        return None
    return found["amount"] or "", Decimal((found["figure"] or "0").replace(",", ""))


def costs(name: str, price: str) -> str:
    if name.startswith("the price "):
        return f"{name} is {price}"
    if re.match(rf"(?:from |up to |about |only )?(?:{AMOUNT}|[\d,.]+$)", price, re.I):
        return f"{name} {'cost' if is_plural(name) else 'costs'} {price}"
    if re.match(r"free|included", price, re.I):
        return f"{name} {grammar.be(name)} {price[0].lower()}{price[1:]}"
    return f"{name}, price: {inline(price)}"


def is_people(item: str) -> bool:
    return bool(_AGES.match(item)) or head_noun(_core(item)) in nouns.PEOPLE


def _core(item: str) -> str:
    """Without an age or a remark: "Child" of "Child under 12"."""
    return re.split(r" ?[(\d]| (?:under|over|aged?s?)\b", item)[0]


def _people(item: str) -> str:
    if _AGES.match(item):
        plural = re.search(r"\ds\b|^ages", item, re.I)
        return item[0].lower() + item[1:] if plural else f"anyone {item[0].lower()}{item[1:]}"
    core = _core(item)
    return inline(item) if is_plural(core) or head_noun(core) == "staff" else a(item)


def item_name(item: str, sort: str, context: Context) -> str:
    """What is bought: "Adult" under "Tickets" is "an adult ticket"."""
    nearest_first = [*map(singulars, (sort, *reversed(context.headings))), context.words]
    sold = next((found & _SOLD for found in nearest_first if found & _SOLD), set())
    sold = sold - {"admission", "entry"} or sold
    noun = min(sold) if len(sold) == 1 else ""
    core = item.partition("(")[0].rstrip()
    brackets = item.removeprefix(core)
    if is_people(item):
        if noun in nouns.PURCHASES and core.isalpha() and not is_plural(core):
            return a(f"{core.lower()} {noun}") + brackets
        bought = a(noun) if noun in nouns.PURCHASES else noun or "the price"
        return f"{bought} for {_people(item)}"
    hired = context.owner or context.without_when(context.heading)
    if _DURATION.match(item) and head_noun(hired) in _ON_SALE:
        return f"{grammar.the(hired)} for {inline(item)}"
    kind = min(singulars(sort) & nouns.PURCHASES, default=noun)
    if kind in nouns.PURCHASES and core and set(tokens(core)) <= _SIZES:
        return a(f"{core.lower()} {kind}") + brackets
    return a(item) if head_noun(item) in nouns.PURCHASES and item[0].isalpha() else inline(item)


def is_tariff(column: str) -> bool:
    """Whether a column's name says who pays or for how long, so that its figures are prices."""
    is_period = re.match(rf"per |{DAY}|week(?:day|end)|(?:off.)?peak", column, re.I)
    is_size = set(tokens(column)) <= _SIZES | {*_PERIODS}
    return bool(is_period or is_size or _DURATION.match(column)) or is_people(column)


def price_condition(column: str) -> str:
    """What a price column's name adds: "for members", "per night", "online"."""
    text = re.sub(rf"(?:\bin )?(?:{_CURRENCY})|{_PRICE_WORDS}", "", column, flags=re.I)
    text = inline(
        " ".join(re.sub(r"\(\s*\)|^\W*\(|\)(?<!\d\))\s*$", "", text).split()).strip(" ,-/")
    )
    text += ")" * (text.count("(") - text.count(")"))
    found = tokens(text)
    if not found or found in (["admission"], ["entry"], ["ticket"], ["fare"]):
        return ""
    if text in _PERIODS:
        return _PERIODS[text]
    if is_people(text):
        return f"for {_people(text)}"
    if found[0] in grammar.PREPOSITIONS | words("online each daily weekly monthly annually"):
        return text
    if re.match(rf"{DAY}|week(?:day|end)", text, re.I):
        return f"on {text}" + "s" * (text in ("weekday", "weekend"))
    return f"for {text}" if _DURATION.match(text) else f"({text})"
