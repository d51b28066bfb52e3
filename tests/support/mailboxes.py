SEPARATOR = "From someone Thu Jan  1 00:00:00 2026\n"


def message(sender, to, day=1, body="Hello.\n", **fields):
    """Bare names get the domain x.org. Keywords are further fields, with _ for -."""
    fields = {"From": sender, "To": to, "Date": f"{day} Jan 2020 12:00:00 +0000", **fields}
    for name in ("From", "To", "Cc", "Bcc"):
        if name in fields and "@" not in fields[name]:
            fields[name] = ", ".join(f"{person}@x.org" for person in fields[name].split())
    return "".join(f"{k.replace('_', '-')}: {v}\n" for k, v in fields.items()) + f"\n{body}"


def mbox(*messages):
    return "".join(f"{SEPARATOR}{text}\n" for text in messages)


def maildir(root, **folders):
    for folder, messages in folders.items():
        place = root if folder == "inbox" else root / f".{folder}"
        for part in ("cur", "new", "tmp"):
            (place / part).mkdir(parents=True)
        for number, text in enumerate(messages):
            (place / ("cur", "new")[number % 2] / f"{number}.host").write_text(text, "utf-8")
    return root
