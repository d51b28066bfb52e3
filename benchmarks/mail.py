"""`trustsurvey mail` on a generated mbox, and `mail` and `timeline` on a real log.

python -m benchmarks.mail [--messages 100000] [FOLDER]

FOLDER holds SNAP's CollegeMsg.txt.gz.
"""

import argparse
import random
import tempfile
from datetime import UTC, datetime, timedelta
from email.header import Header
from email.utils import format_datetime
from itertools import accumulate
from pathlib import Path

from benchmarks.processes import measure_command

OWNER = "owner@example.org"
BODY = "A line of the message's text, about as long as mail programs make them.\n" * 30


def write_mbox(path: Path, messages: int) -> None:
    """A fifth are the owner's. A third of the names are encoded, and few people write most."""
    generator = random.Random(1)
    people = [
        f"{Header(f'Zoë {n}', 'utf-8').encode() if n % 3 == 0 else f'Person {n}'} <{n}@example.org>"
        for n in range(max(10, messages // 20))
    ]
    shares = list(accumulate(1 / place for place in range(1, len(people) + 1)))
    with path.open("w", encoding="ascii") as file:
        for number in range(messages):
            other, *copied = generator.choices(people, cum_weights=shares, k=1 + number % 4)
            sender, recipient = (other, OWNER) if number % 5 else (OWNER, other)
            time = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=1000 * number / messages)
            date = format_datetime(time)
            hops = f"Received: from a.example.org by b.example.org\n\twith ESMTPS; {date}\n" * 3
            file.write(
                f"From - {time.ctime()}\n{hops if number % 5 else ''}"
                f"From: {sender}\nTo: {recipient}\nCc: {', '.join(copied)}\nDate: {date}\n"
                f"Subject: Message {number}\nMessage-ID: <{number}@example.org>\n"
                f"MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n\n{BODY}\n"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--messages", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        mbox = Path(scratch) / "generated.mbox"
        write_mbox(mbox, 100)
        measure_command("mail", mbox)  # compiles
        write_mbox(mbox, arguments.messages)
        size = f"{arguments.messages:,} generated messages, {mbox.stat().st_size / 1e6:.0f} MB"
        print(f"{size}: {measure_command('mail', mbox)}")
    if arguments.folder:
        log = arguments.folder / "CollegeMsg.txt.gz"
        for command in (("mail", log, "--json"), ("timeline", log)):
            measured = measure_command(*command)
            print(f"{command[0]}: {measured}\n{measured.output}")


if __name__ == "__main__":
    main()
