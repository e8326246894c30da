"""Prices."""

import re

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.measures import describes_noun
from firmware_app.language.en.spoken.numbers import DECIMAL, START
from firmware_app.language.en.spoken.rule import Match, any_of, rule, table

# one/many, then the same for the hundredth part
_DOLLAR = "dollar/dollars/cent/cents"
_CURRENCIES = table(f"""£=pound/pounds/penny/pence, GBP=pound/pounds/penny/pence, $={_DOLLAR},
    €=euro/euros/cent/cents, EUR=euro/euros/cent/cents, USD=US dollar/US dollars/cent/cents,
    US$=US dollar/US dollars/cent/cents, A$={_DOLLAR}, AU$={_DOLLAR}, C$={_DOLLAR}, CA$={_DOLLAR},
    NZ$={_DOLLAR}, HK$={_DOLLAR}, S$={_DOLLAR}, AUD=Australian dollar/Australian dollars/cent/cents,
    CAD=Canadian dollar/Canadian dollars/cent/cents, ¥=yen/yen, JPY=yen/yen, CNY=yuan/yuan,
    RMB=yuan/yuan, ₹=rupee/rupees/paisa/paise, INR=rupee/rupees/paisa/paise, Rs=rupee/rupees,
    Rs.=rupee/rupees, CHF=Swiss franc/Swiss francs/centime/centimes, ₩=won/won, R$=real/reais,
    ₽=rouble/roubles, ₺=lira/lira, ₪=shekel/shekels, ₱=peso/pesos, MXN=peso/pesos, ₦=naira/naira,
    ฿=baht/baht, ₫=dong/dong, AED=dirham/dirhams, SEK=krona/kronor, NOK=krone/kroner,
    DKK=krone/kroner, PLN=zloty/zlotys, zł=zloty/zlotys, ZAR=rand/rand""")
_SCALES = table("""k=thousand, K=thousand, m=million, M=million, mn=million, bn=billion, B=billion,
    tn=trillion, thousand=thousand, million=million, billion=billion, trillion=trillion""")

_SIGN = any_of(_CURRENCIES)
# Continental prices swap the comma and the point.
_CONTINENTAL = r"(?:\d{1,3}(?:\.\d{3}){1,3}|\d{1,6}),\d\d(?!\d|,\d)"
_AMOUNT = rf"(?:{_CONTINENTAL}|{DECIMAL})"
_SCALE = rf"(?:[ ](?=[a-z]{{2}}))?{any_of(_SCALES)}\b"
_TO = r"(?:[-–—]|[ ][-–][ ](?=\D)|[ ]to[ ](?=\D))"


def currency_name(sign: str) -> str | None:
    return _CURRENCIES[sign].split("/")[1] if sign in _CURRENCIES else None


def _price(sign: str, amount: str, scale: str | None, singular: bool) -> str:
    one, many, *small = _CURRENCIES[sign].split("/")
    if re.fullmatch(_CONTINENTAL, amount):
        amount = amount.replace(".", "").replace(",", ".")
    whole, _, part = amount.partition(".")
    name = one if singular else many
    if scale:
        return f"{numbers.number(amount)} {_SCALES[scale.strip()]} {name}"
    if len(part) > 2 or (part.strip("0") and not small):
        return f"{numbers.number(amount)} {name}"
    cents = int(part.ljust(2, "0"))
    said = f"{numbers.number(whole or '0')} {one if whole == '1' else name}"
    if not cents:
        return said
    change = f"{numbers.cardinal(str(cents))} {small[0 if cents == 1 else 1]}"
    if not whole.strip("0"):
        return change
    return f"{said} and {change}" if cents < 10 else f"{said} {numbers.cardinal(str(cents))}"


def _prices(match: Match) -> str:
    sign, low, high = match["sign"], match["low"], match["high"]
    singular = describes_noun(match)
    if not high:
        return _price(sign, low, match["scale"], singular)
    first = _price(sign, low, match["scale"], singular)
    # "£2-3m" shares its scale; "£5 to £1m" does not.
    apart = match["scale"] or (match["high_scale"] and match[0].count(sign) > 1)
    if not apart and (match["high_scale"] or re.fullmatch(r"[\d,]+", low + high)):
        first = numbers.number(low)  # "five to ten pounds"
    return f"{first} to {_price(sign, high, match['high_scale'], singular)}"


sign_first = rule(rf"""(?<![A-Za-z\d])(?P<sign>{_SIGN})[ ]?(?P<low>{_AMOUNT})(?P<scale>{_SCALE})?
    (?:{_TO}(?P=sign)?(?P<high>{_AMOUNT})(?P<high_scale>{_SCALE})?(?!p\b|%))?(?:p\b)?""")(_prices)

sign_last = rule(rf"""{START}(?P<low>{_AMOUNT})(?P<scale>{_SCALE})?
    (?:[-–](?P<high>{_AMOUNT})(?P<high_scale>{_SCALE})?)?[ ]?(?P<sign>{_SIGN})(?!\w)""")(_prices)


@rule(rf"{START}(?<!\w)(?P<amount>\d{{1,2}}(?:\.\d)?)(?P<coin>[p¢c])(?!\w|\.m)")
def small_change(match: Match) -> str:
    one, many = ("penny", "pence") if match["coin"] == "p" else ("cent", "cents")
    singular = match["amount"] == "1" or (one == "cent" and describes_noun(match))
    return f"{numbers.number(match['amount'])} {one if singular else many}"


RULES = (sign_first, sign_last)
