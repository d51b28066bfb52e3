"""A large invented Facebook export, from choosing it in Chromium to the review page.

python -m benchmarks.archive [--gigabytes 2] [--reactions 200000] [--friends 5000]
"""

import argparse
import json
import random
import shutil
import time
import zipfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.serving import peak_megabytes, run, scratch_home, serving
from trustsurvey.sources.synthetic.names import name_and_handle

FOLDER = "your_facebook_activity/comments_and_reactions"
PHOTO_BYTES = 400_000
# The share of reactions that one real export repeated in its second format.
REPEATED = 0.72


def json_members(reactions: int, friends: int) -> dict[str, str]:
    roll = random.Random(1)
    names = [f"{name_and_handle(n, roll.getrandbits(40))[0]} {n:x}" for n in range(friends)]
    names = [name.encode().decode("latin-1") for name in names]
    events = [
        (1_400_000_000 + 1500 * number, roll.choice(names), roll.choice(["post", "photo"]))
        for number in range(reactions)
    ]
    titled = [
        {
            "timestamp": when,
            "data": [{"reaction": {"reaction": "LIKE", "actor": "Pat Elm"}}],
            "title": f"Pat Elm liked {name}'s {what}.",
        }
        for when, name, what in events
    ]
    labelled = [
        {
            "timestamp": when,
            "media": [],
            "label_values": [
                {"label": "Reaction", "value": "Like"},
                {
                    "label": "URL",
                    "value": (url := f"https://f.example/{what}s/{when}"),
                    "href": url,
                },
                {"label": "Name", "value": name},
            ],
            "fbid": str(when),
        }
        for when, name, what in events[: int(REPEATED * reactions)]
    ]
    members: dict[str, Any] = {
        "connections/friends/your_friends.json": {"friends_v2": [{"name": n} for n in names]},
        f"{FOLDER}/likes_and_reactions.json": labelled,
    }
    for number, start in enumerate(range(0, reactions, 20_000), start=1):
        members[f"{FOLDER}/likes_and_reactions_{number}.json"] = titled[start : start + 20_000]
    return {path: json.dumps(content, indent=2) for path, content in members.items()}


def write_zip(path: Path, members: dict[str, str], photos: int = 0) -> Path:
    photo = random.randbytes(PHOTO_BYTES)
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(photos):
            archive.writestr(f"your_facebook_activity/posts/media/{number}.jpg", photo)
        for name, text in members.items():
            archive.writestr(name, text, zipfile.ZIP_DEFLATED)
    return path


def upload_page(browser: Browser, link: str, javascript: bool) -> Page:
    page = browser.new_page(java_script_enabled=javascript)
    page.set_default_timeout(120_000)
    page.goto(link)
    page.get_by_role("checkbox").check()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Use my Facebook archive").click()
    page.wait_for_url("**/archive/*")
    return page


def seconds_until(page: Page, file: Path, selector: str, *, send: bool) -> float:
    started = time.perf_counter()
    page.locator("#chooser").set_input_files(file)
    if send:
        page.get_by_role("button", name="Send and count").click()
    page.locator(selector).wait_for()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--reactions", type=int, default=200_000)
    parser.add_argument("--friends", type=int, default=5000)
    sizes = parser.parse_args()
    members = json_members(sizes.reactions, sizes.friends)
    friends = dict([next(iter(members.items()))])
    with scratch_home() as folder, sync_playwright() as playwright:
        whole = write_zip(folder / "whole.zip", members, int(sizes.gigabytes * 1e9 / PHOTO_BYTES))
        plain = write_zip(folder / "plain.zip", members, 1000)
        bad = {
            "truncated": write_zip(folder / "cut.zip", friends),
            "zip bomb": write_zip(folder / "bomb.zip", friends | {"comments.json": " " * 10**9}),
            "nested": write_zip(
                folder / "deep.zip", friends | {"comments.json": "[" * 10**5 + "]" * 10**5}
            ),
        }
        bad["truncated"].write_bytes(bad["truncated"].read_bytes()[:-100])
        run("init", "--contact", "nobody", "--delete-on", "2999-01-01")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving("serve") as (link, server):
            for javascript, file in ((True, whole), (False, plain)):
                way = "sifted in the browser" if javascript else "plain upload"
                page = upload_page(browser, link, javascript)
                with peak_megabytes(server) as peak:
                    seconds = seconds_until(page, file, "button[value=give]", send=True)
                likes = page.locator("dd").all_inner_texts()[::3]
                print(
                    f"{way}, {file.stat().st_size / 1e9:.1f} GB: {seconds:.1f} s, "
                    f"server {peak[0]:.0f} MB; likes counted: {' + '.join(likes)}"
                )
                for fault, path in bad.items():
                    page = upload_page(browser, link, javascript)
                    seconds = seconds_until(page, path, ".error:visible", send=not javascript)
                    print(f"  {fault}: {seconds:.2f} s, {page.locator('.error').inner_text()!r}")


if __name__ == "__main__":
    main()
