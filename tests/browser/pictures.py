"""Makes the console's pictures in docs/ again: `python -m tests.browser.pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.browser.chromium import SCREENS, chromium
from tests.browser.kiosk import running_kiosk
from tests.browser.manager import Manager

ROOT = Path(__file__).parents[2]
VENUE = ROOT / "scripts/bench/venues/aquarium"
QUESTIONS = ["How much is a child's ticket?", "Where are the penguins?", "How heavy is Mabel?"]
PHONE = {"viewport": {"width": 390, "height": 800}, "device_scale_factor": 1.5}


def save(page, name):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(ROOT / f"docs/console-{name}.png", optimize=True)


def seated(browser, kiosk, screen):
    context = browser.new_context(**screen)
    kiosk.log_in(context)
    return Manager(context.new_page(), kiosk.address)


def on_a_laptop(manager):
    manager.opens("knowledge")
    manager.chooses_files("Choose files", VENUE / "guide.md", VENUE / "events.csv")
    manager.sees("Visitors can ask about it now")
    manager.opens("try")
    expect(manager.page.locator(".screen.lit")).to_be_visible()
    for question in QUESTIONS:
        with manager.page.expect_response("**/api/talk"):
            manager.types("Your message", question, "Enter")
    save(manager.page, "desktop")


def on_a_phone(manager, kiosk):
    manager.opens("live")
    expect(manager.page.locator(".screen.lit")).to_be_visible()
    kiosk.answers("Can I speak to a member of staff?")
    manager.sees("Waiting for you")
    manager.page.wait_for_timeout(2000)  # for the next frame of the face
    save(manager.page, "phone")


def main():
    with (
        tempfile.TemporaryDirectory() as data,
        running_kiosk(Path(data)) as kiosk,
        chromium() as browser,
    ):
        laptop = seated(browser, kiosk, SCREENS["desktop"])
        on_a_laptop(laptop)
        laptop.page.close()
        on_a_phone(seated(browser, kiosk, SCREENS["phone"] | PHONE), kiosk)


if __name__ == "__main__":
    main()
