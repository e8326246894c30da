"""Remarks about a page or an entry, which state no fact of their own."""

import re

from firmware_app.language.en.spoken.rule import words

_BUTTON = (
    r"(?:read|learn|find out|see|view|discover|show|load) (?:more|all)(?: here)?|subscribe"
    r"|(?:subscribe|book|buy|join|donate|order|enquire|register|apply|sign up) (?:now|here|today)"
    r"|(?:share (?:this|on)|follow us on|download)(?: [a-z()]+){0,3}|get directions"
    r"|(?:back|skip|return) to (?:\w+ )?(?:top|\w*page|home|content|list)"
)
_WEB_TALK = re.compile(
    r"\b(?:click(?:ing)?|tap) (?:here|below|(?:on )?(?:the|this) (?:\w+ )?(?:link|image|picture))\b"
    r"|\bclick(?:ing)? (?:on )?the (?:\w+ )?button|\b(?:link|form|button) (?:below|above)\b"
    r"|\bscroll (?:down|up)\b|\b(?:we|site|website) uses? cookies\b|\benable javascript\b"
    r"|\bflash (?:player|plug-?in)\b|\b(?:need|requires?|install) (?:adobe )?flash(?: to\b|\W*$)"
    r"|\bjavascript (?:is |must be )?(?:enabled|disabled|required)|\b(?:need|requires?) javascript"
    r"|\bbrowser (?:does not|doesn['’]t|cannot|can['’]t) (?:support|play|display)"
    r"|\b(?:update|upgrade) your (?:web )?browser|\bversion of this (?:web ?)?site\b"
    r"|^loading(?: \w+)?(?:\.{3}|…)$"
    r"|\bclick (?:for|to)\b|\bour use of cookies\b"
    r"|(?:^|(?<=[.!?] ))(?:please )?(?:(?:subscribe|sign up|join)\b[\w ]{0,30}"
    rf"\b(?:e-?news\w*|newsletters?|mailing list)\b|(?:{_BUTTON})\W{{0,3}}$)",
    re.I | re.M,
)
_SMALL_PRINT = re.compile(
    r"©|^copyright \W*\d|all rights reserved"
    r"|^\W*(?:exported|generated|last (?:updated|modified))\b|^# \w+:"
    r"|^\W*(?:photo(?:graph)?|image|picture|illustration)"
    r"(?:s? (?:credits?\b|courtesy\b|by (?-i:[A-Z]))|: (?-i:[A-Z]\w+ [A-Z]\D*$))",
    re.I,
)
_SMALL_PRINT_WORDS = 30
IS_SMALL_PRINT = "it is about the document, and not the venue"
# Words of the printers' dummy text. Those common in real Latin, or in its heirs, are not here.
_FILLER = words("""lorem ipsum amet consectetur consectetuer adipiscing adipisicing elit eiusmod
    incididunt aliqua veniam nostrud ullamco laboris aliquip commodo consequat duis aute irure
    reprehenderit voluptate velit cillum fugiat pariatur excepteur occaecat cupidatat proident
    deserunt mollit laborum accusamus nesciunt perspiciatis doloremque laudantium aspernatur
    pellentesque vestibulum suspendisse curabitur maecenas phasellus aenean mauris nullam fusce
    tincidunt ullamcorper malesuada euismod fringilla condimentum venenatis sollicitudin dapibus
    porttitor vulputate ultricies ultrices faucibus blandit hendrerit feugiat lobortis sagittis
    volutpat egestas facilisis scelerisque tristique rhoncus eget nibh nisl praesent""")
IS_FILLER = "it is dummy text that was never replaced"
_REVIEWS = re.compile(
    r"(?:(?:our|some|recent|latest|customers?|guests?|visitors?|clients?|google)['’]? ){0,3}"
    r"(?:reviews|testimonials?)(?: (?:and|&) (?:reviews|testimonials|feedback))?"
    r"|(?:(?:see|hear|read) )?what (?:our [\w ]{3,20}|people|others|they|\w+s)"
    r" (?:say|said|are saying|have to say|think)(?: (?:about|of) [\w ]{2,30})?\W*",
    re.I,
)
_CALLED_OFF = re.compile(
    r"\W*(?:(?:now|sorry|sadly|(?:this|it)(?: \w+)? (?:is|has been))\W+){0,3}"
    r"(?:cancell?ed|postponed|rescheduled|moved|withdrawn|discontinued|suspended|sold out"
    r"|fully booked|no longer|unavailable|not available|(?:closed|full)\W*$)",
    re.I,
)


def is_web_talk(text: str) -> bool:
    return bool(_WEB_TALK.search(text))


def is_small_print(line: str) -> bool:
    return len(line.split()) <= _SMALL_PRINT_WORDS and bool(_SMALL_PRINT.search(line))


def is_filler(text: str) -> bool:
    return len(_FILLER.intersection(re.findall(r"[a-z]+", text.lower()))) > 1


def heads_reviews(heading: str) -> bool:
    return bool(_REVIEWS.fullmatch(heading))


def calls_off(text: str) -> bool:
    return bool(_CALLED_OFF.match(text))
