import pytest

FACT = "The rink is indoors."


@pytest.mark.parametrize(
    "folded",
    [
        "<details><summary>{q}</summary>{a}</details>",
        "<h3><button aria-controls=p>{q}</button></h3><div id=p hidden>{a}</div>",
        "<a href=#p data-toggle=collapse>{q}</a><div id=p aria-hidden=true>{a}</div>",
        "<div>{q}</div><div style='display:none'>{a}</div>",
        "<input type=checkbox><label>{q}</label><div class=hidden>{a}</div>",
    ],
)
def test_a_folded_answer_is_read_and_a_hidden_message_is_not(read, folded):
    page = folded.format(q="Can I hire skates?", a="<p>Yes, at the desk.</p>")
    (passage,) = read.passages(page + "<p class='error hidden'>That did not work.</p>", "a.html")
    assert (passage.question, passage.text) == ("Can I hire skates?", "Yes, at the desk.")


def test_a_tab_heads_its_panel(read):
    page = (
        "<ul><li><a role=tab href=#a>Rink</a><li><a role=tab href=#b>Sauna</a></ul>"
        "<div id=a>Gloves are sold here.</div><div id=b hidden>Towels are sold here.</div>"
    )
    assert [passage.heading for passage in read.passages(page, "a.html")] == ["Rink", "Sauna"]


@pytest.mark.parametrize(
    ("name", "extra"),
    [
        ("a.html", "<div><a href=/>Home</a> | <a href=/shop>Our shop</a></div>"),
        ("a.html", "<div id=cookie-law-bar><p>Your privacy matters to us.</div>"),
        ("a.html", "<form><p>All fields are required.<input></form>"),
        ("a.html", "<figure><img src=a.png><figcaption>Skaters enjoy the ice.</figure>"),
        ("a.html", "<p>Click here to see the prices."),
        ("a.md", "Sign up to our newsletter for offers."),
        ("a.md", "[Book now](/book)"),
        ("a.md", "![Ice](a.png)\n*Skaters enjoy the ice.*"),
        ("a.md", "Skates cost {{ site.price }} a pair."),
        ("a.md", "{% if site.open %}\nWe are open today.\n{% else %}\nWe are shut.\n{% endif %}"),
        ("a.md", "{% comment %}The ice is thin.{% endcomment %}\n{: .lead}"),
        ("a.md", '[gallery ids="1,2"]'),
    ],
)
def test_what_is_only_about_the_page_is_never_spoken(read, name, extra):
    assert read.texts(f"<p>{FACT}</p>\n\n{extra}", name) == [FACT]


def test_hours_in_a_footer_are_the_venues(read):
    page = (
        f"<h2>Café</h2><p>{FACT}<footer><nav><a href=/>Home</a><p>Open daily 9am-5pm</nav></footer>"
    )
    assert read.texts(page, "a.html") == [FACT, "We are open from 9 am to 5 pm every day."]


def test_a_sentence_that_is_a_link_is_read(read):
    assert read.texts(f"<p><a href=/rink>{FACT}</a>", "a.html") == [FACT]


def test_a_page_that_is_wrapped_in_a_form_is_read(read):
    assert read.texts(f"<form><h1>Skating</h1><p>{FACT}</form>", "a.html") == [FACT]


def test_figures_that_only_a_style_sheet_parts_stay_apart(read):
    page = "<p><span class=a>Meet at gate 2</span><span class=b>15 minutes early.</span>"
    assert read.texts(page, "a.html") == ["Meet at gate 2 15 minutes early."]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<strong>Ring</strong><a href='tel:1'>01632 960123</a>", "Ring 01632 960123"),
        ("<span>Ask for</span><b>Room 4</b>", "Ask for Room 4"),
        ("Ask for room <b>1</b><span>4</span>", "Ask for room 14"),
        ("<b>A</b><span>sk at the desk</span>", "Ask at the desk"),
    ],
)
def test_a_label_and_its_value_stay_apart_but_a_word_stays_whole(read, markup, text):
    assert read.texts(f"<p>{markup} on arrival.</p>", "a.html") == [f"{text} on arrival."]


def test_the_nought_that_a_calculator_starts_from_is_no_price(read):
    page = '<p>Child: £0</p><p>Delivery: £<span id="fee">0.00</span></p><script></script>'
    assert read.texts(page, "a.html") == ["The price for a child is free."]


def test_headings_in_its_cells_do_not_undo_a_table(read):
    page = """<table><tr><td><h3>Ticket</h3></td><td><h3>Price</h3></td></tr>
        <tr><td>Adult</td><td>£8</td></tr><tr><td><h4>Child</h4></td><td>£3</td></tr></table>"""
    assert read.texts(page, "a.html") == ["An adult ticket costs £8.", "A child ticket costs £3."]


@pytest.mark.parametrize(
    "review",
    [
        '<div class="testimonial-card"><p>We parked for nothing.</p></div>',
        "<blockquote><p>We parked for nothing.</p><cite>Ann</cite></blockquote>",
        "<h2>What our guests say</h2><p>We parked for nothing.</p>",
        "<h2>Reviews</h2><div><p>Lovely.</p><footer>Bo</footer></div>"
        "<div><p>We parked for nothing.</p><footer>Ann</footer></div>",
    ],
)
def test_a_review_is_not_said_as_the_venues_own_words(read, review):
    page = f"<h1>Mill</h1>{review}<h2>Dogs</h2><p>Dogs are welcome.</p>"
    assert read.texts(page, "a.html") == ["Dogs are welcome."]
    assert any(
        "We parked" in what and "review" in why for _, what, why in read.left_out(page, "a.html")
    )
