"""Every page of the touch controls, as frames."""

from dataclasses import replace

from firmware_app.contracts.face import Activity, Frame, Pose
from firmware_app.contracts.panel import Card, Draft, Page, PanelView, Picture, Preferences
from firmware_app.contracts.sound import EarState
from firmware_app.language import phrasebooks
from firmware_app.modules.formation.touch.art import qr_code

LINK = "https://example.org/maps/first-floor?from=kiosk-2"
QUESTIONS = (
    "Where are the toilets?",
    "What is on today?",
    "Is there a step-free way to the roof garden from here?",
    "When do you close?",
)
HEARD = "Where can I get a coffee?"
REPLY = "The café is on the first floor, beside the lifts. It is open until half past four."
CONSENT = (
    "If you agree, I will keep a voiceprint, your first name and what you tell me about yourself, "
    "on this device only, for ninety days. No recording is kept, and nothing is sent anywhere. "
    "You can say “forget me” at any time, and all of it will be erased immediately. "
    "You must be eighteen or over. Shall I remember you?"
)
MAP = Picture(400, 260, bytearray(b"\x90\xc8\x70\xff" * 400 * 260))
CAFE = Card("Terrace Café", 90)
LANGUAGES = (("", "English"), *((code, book.line("name")) for code, book in phrasebooks.items()))
VIEWS = {
    "suggestions": PanelView(suggestions=QUESTIONS),
    "in German": PanelView(suggestions=QUESTIONS, language="de", languages=LANGUAGES),
    "languages": PanelView(Page.LANGUAGES, language="pt", languages=LANGUAGES),
    "yes or no": PanelView(yes_or_no=True),
    "options": PanelView(Page.OPTIONS),
    "letters": PanelView(Page.KEYBOARD, draft=Draft("Where is the l", shifted=False)),
    "symbols": PanelView(Page.KEYBOARD, draft=Draft(symbols=True)),
    "keypad": PanelView(Page.KEYPAD, digits=5),
    "code": PanelView(Page.CODE, code="40719286"),
    "notice": PanelView(Page.NOTICE, notice=CONSENT, yes_or_no=True),
    "sign": PanelView(Page.PLACE, card=CAFE, yes_or_no=True),
    "password": PanelView(Page.PLACE, card=Card(to_copy=("Oak_7!b",))),
    "sign and address": PanelView(Page.PLACE, card=replace(CAFE, to_copy=("020 7946 0123", LINK))),
    "map and number": PanelView(Page.PLACE, card=replace(CAFE, picture=MAP, to_copy=("0451",))),
    "map": PanelView(Page.PLACE, card=replace(CAFE, picture=MAP)),
    "link": PanelView(Page.PLACE, card=Card(CAFE.name, qr_code=qr_code(LINK))),
    "map and link": PanelView(Page.PLACE, card=replace(CAFE, picture=MAP, qr_code=qr_code(LINK))),
}


def frames(ear=None, trouble="", **preferences):
    return {
        name: Frame(
            *(0.0, Pose(), Activity.SPEAKING, HEARD, REPLY, trouble, ear or EarState()),
            panel=replace(view, preferences=Preferences(**preferences)),
        )
        for name, view in VIEWS.items()
    }
