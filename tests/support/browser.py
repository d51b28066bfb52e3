import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import find_program

# Otherwise Chromium calls its makers at every start.
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="session")
def chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = find_program(names)
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens a URL on a new phone. A script error fails the test."""
    contexts, errors = [], []

    def open_page(url, **options):
        contexts.append(chromium.new_context(**{"viewport": PHONE, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def expect_heading(page, text):
    expect(page.locator("h1")).to_contain_text(text)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def consent(page):
    page.get_by_role("checkbox").check()
    press(page, "Start")


def listed(page):
    return page.locator(".people .name, .people .unlisted")


def finish_survey(page, picks=5):
    """From the first question to the end."""
    for step in range(2, 7):
        expect(page.get_by_text(f"Step {step} of 11")).to_be_visible()
        for count in range(1, picks + 1):
            page.locator(".choices button").first.click()
            expect(listed(page)).to_have_count(count)
        press(page, "Continue")
    for number in range(1, 5):
        expect_heading(page, f"List {number} of 4")
        expect(listed(page)).to_have_count(picks)
        for group in page.get_by_role("group").all():
            group.get_by_role("radio").nth(number).check()
        press(page, "Continue")
    page.get_by_role("textbox").fill("All fine.")
    press(page, "Finish")
    expect_heading(page, "Thank you")
