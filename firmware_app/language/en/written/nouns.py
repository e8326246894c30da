"""The everyday nouns of venues, in the singular. They decide articles, case and kinds of fact."""

from firmware_app.language.en.spoken.rule import words

# What a whole venue may call itself.
VENUES = words("""museum gallery library hospital clinic surgery practice hotel hostel inn
    resort centre center garden park zoo aquarium castle palace house abbey cathedral church
    theatre theater cinema station airport terminal mall market school college university campus
    stadium arena club farm estate reserve observatory planetarium institute hall attraction""")
WHOLE_VENUE = words("we venue building site premises door gate ground")
# Parts of a venue, which may keep their own hours.
FACILITIES = words("""cafe café cafeteria canteen restaurant bar bistro brasserie kitchen kiosk
    shop store bookshop bookstore pharmacy pool gym spa sauna desk office counter reception room
    studio lab laboratory lounge lobby foyer atrium auditorium ballroom ward unit department
    wing toilet restroom bathroom washroom shower lift elevator escalator stair staircase locker
    cloakroom playground courtyard terrace chapel archive creche crèche nursery garage lot
    pavilion barn cottage glasshouse greenhouse conservatory tower area zone entrance exit
    machine fountain point stand stall court pitch rink suite deck stage tearoom laundry
    helpdesk helpline atm concierge makerspace space marquee tent lawn corridor boardroom
    chamber classroom wall rack stop""")
# Whole venues that are as often a part of one.
PARTS = words("gallery library garden park hall theatre theater cinema centre center")
PLACES = VENUES | FACILITIES | words("building gate ground basement mezzanine roof floor level")
# These take no article.
UNCOUNTED = words("""reception security parking property aid information admission entry
    breakfast lunch dinner brunch tea coffee housekeeping concierge laundry check-in check-out
    checkout registration wi-fi wifi access service storage hire rental delivery photography
    time""")
EVENTS = words("""workshop tour talk concert class lecture show festival fair sale walk session
    club performance screening meeting party quiz night exhibition demonstration keynote panel
    reading recital ceremony parade race market seminar course group break gala tasting hunt
    lesson""")
# One of these is bought: "a day pass".
PURCHASES = words("""ticket pass fare membership subscription permit card voucher room suite
    guide map locker towel lesson session class tour swim visit copy print sandwich cake roll
    slice bowl cup pot glass bottle bag key token scooter wheelchair bed cot massage wristband
    bike""")
PEOPLE = words("""adult child kid student senior concession family member non-member nonmember
    infant baby toddler junior youth teen teenager pensioner group couple carer caregiver
    veteran visitor guest resident non-resident patient staff person individual delegate teacher
    citizen companion oap""")
MEASURES = words("number limit capacity size length height weight depth width duration")
ATTRIBUTES = MEASURES | words("""address password code name network
    deadline fee charge price cost rate deposit date period
    speaker artist author leader instructor host manager director contact extension age level
    type category material origin year language temperature speed postcode website""")
UNITS = words("""second minute min hour hr day night week month year metre meter mile kilometre
    kilometer foot inch tonne ton kilo pound dollar euro degree percent time""")
DESCRIBING = words("""main front back side first ground top lower upper north south east west
    free gift car baby lost audio guided daily weekly monthly annual single double twin standard
    small medium large regular hot cold late early full half young disabled accessible quiet
    swimming changing meeting waiting study fitness phone email online peak off-peak weekday
    weekend last opening closing maximum minimum loan black colour color box college school
    electric manual general summer winter spring autumn bank home blood cash drinking water
    public private emergency dress return""")
COMMON = PLACES | UNCOUNTED | EVENTS | PURCHASES | PEOPLE | ATTRIBUTES | UNITS | DESCRIBING

IRREGULAR_PLURALS = {"children": "child", "people": "person", "men": "man", "women": "woman"}
NOT_PLURALS = words("""lens news series species gas canvas atlas christmas pilates aerobics
    gymnastics athletics physics maths mathematics genetics paediatrics pediatrics orthopaedics
    orthopedics obstetrics diabetes billiards is was has its this his yes as does always
    upstairs downstairs outdoors indoors sometimes towards afterwards perhaps""")
