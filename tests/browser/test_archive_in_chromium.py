import base64
import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.archives import BAD_ARCHIVES, facebook_members, instagram_members, zipped
from tests.support.browser import consent, expect_heading, press
from trustsurvey.sources.archives import FORMATS
from trustsurvey.study import imports
from trustsurvey.study.models import Import

GERMAN = ("Kommentar", "Medieninhaber", "Zeit", "Benutzername")
FRENCH = ("Commentaire", "Propriétaire du média", "Heure", "Username")
# Stops the form once, and gives the file that it would have sent.
PEEK = """() => new Promise((resolve) => {
  const form = document.getElementById("archive");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const files = new FormData(form).getAll("archive");
    const reader = new FileReader();
    reader.onload = () => resolve([files.length, reader.result.split(",")[1]]);
    reader.readAsDataURL(files[0]);
  }, { once: true });
  form.requestSubmit();
})"""


@pytest.fixture
def upload_page(site, start, open_page):
    site.study()
    link = start("serve", "--port", 0).link()

    def upload_page(network, **options):
        page = open_page(link, **options)
        consent(page)
        press(page, f"Use my {network.title()} archive")
        expect_heading(page, "archive")
        page.wait_for_load_state()
        return page

    return upload_page


def choose(page, *zips):
    files = [{"name": "a.zip", "mimeType": "application/zip", "buffer": each} for each in zips]
    page.locator("#chooser").set_input_files(files)


def last_staged(site):
    with site.installation.transaction() as session:
        return imports.staged_record(session.get(Import, site.all(Import.id)[-1]))


def test_the_browser_sends_no_content_and_the_counts_are_those_of_the_whole_archive(
    site, upload_page
):
    for network, members in [
        *(("facebook", facebook_members(year)) for year in (2019, 2022, 2025)),
        ("instagram", instagram_members(newer=False, labels=GERMAN)),
        ("instagram", instagram_members(labels=FRENCH)),
    ]:
        parts = [zipped(dict(list(members.items())[start::2])) for start in (0, 1)]
        page = upload_page(network)
        choose(page, *parts)
        expect(page.get_by_text("This will be sent")).to_be_visible()
        file_count, content = page.evaluate(PEEK)
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(content))) as sent:
            everything = b"".join(name.encode() + sent.read(name) for name in sent.namelist())
        assert file_count == 1
        assert not any(word in everything for word in (b"SECRET", b"secret", b"4242", b"emails"))
        press(page, "Send and count")
        expect_heading(page, "Check what you give")
        assert last_staged(site) == FORMATS[f"{network}_archive"].read([*map(io.BytesIO, parts)])


def test_a_bad_archive_is_refused_on_the_device(upload_page):
    page = upload_page("facebook")
    for make, cause in BAD_ARCHIVES.values():
        choose(page, make())
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_role("button", name="Send")).to_be_hidden()


def test_without_javascript_the_whole_file_is_uploaded(upload_page):
    page = upload_page("facebook", java_script_enabled=False)
    expect(page.get_by_text("the whole file travels")).to_be_visible()
    choose(page, zipped(facebook_members()))
    press(page, "Send and count")
    expect_heading(page, "Check what you give")
