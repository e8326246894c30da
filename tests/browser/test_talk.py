"""The Try it page, through Chromium's microphone and loudspeaker."""

import re

from playwright.sync_api import expect

ANSWER = "There are racks by the gate."
# Notes when sound is due to be heard, and when each frame of the face arrives and is drawn.
SPY = """() => {
    window.spied = { loud: 0, soundLagMs: [], frameLagMs: [] };
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
        if (this.buffer.getChannelData(0).some((sample) => sample > 0.05)) spied.loud += 1;
        spied.soundLagMs.push(1000 * (when - this.context.currentTime));
        start.call(this, when);
    };
    const arrivals = new WeakMap();
    const decode = createImageBitmap;
    window.createImageBitmap = async (jpeg) => {
        const at = performance.now();
        const picture = await decode(jpeg);
        arrivals.set(picture, at);
        return picture;
    };
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (picture, ...box) {
        if (spied.loud) spied.frameLagMs.push(performance.now() - arrivals.get(picture));
        drawImage.call(this, picture, ...box);
    };
}"""


def test_a_spoken_question_is_answered_aloud_with_its_source(manager, kiosk):
    kiosk("PUT", "/api/answers", questions=["Where can I leave my bicycle?"], answer=ANSWER)
    manager.opens("try")
    expect(manager.page.locator(".screen.lit")).to_be_visible()
    manager.page.evaluate(SPY)

    manager.presses("Speak to it")
    manager.sees("Go ahead and speak")
    expect(manager.page.locator(".asked").last).to_contain_text(re.compile("bicycle", re.I))
    expect(manager.page.locator(".replied:has(.source)").first).to_contain_text(ANSWER)
    manager.waits_until(lambda: manager.page.evaluate("spied.frameLagMs.length") > 3)
    manager.finds_it_usable()

    # Sound is held back against an uneven network, and the lips must be held back with it.
    spied = manager.page.evaluate("spied")
    assert max(spied["soundLagMs"]) > 100
    assert sum(spied["frameLagMs"]) / len(spied["frameLagMs"]) > 60

    manager.presses("Sound here")
    expect(manager.page.get_by_text("Go ahead and speak")).to_have_count(0)
    manager.sees("This visit is yours alone")
    expect(manager.find("button", "Speak to it")).to_have_attribute("aria-pressed", "false")


def test_typed_markup_stays_text_and_what_it_does_not_know_can_be_taught(manager, kiosk):
    question = "What time does the <b>planetarium</b> open?"
    manager.opens("try")
    manager.presses("New visit")
    manager.types("Your message", question, "Enter")
    manager.presses("Teach it the answer")
    expect(manager.box("When a visitor asks")).to_have_value(question)
    manager.page.keyboard.press("Escape")
    expect(manager.page.locator(".asked")).to_have_text([f"Visitor: {question}"])
