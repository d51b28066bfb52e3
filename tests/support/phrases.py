"""The phrases that the code and the templates mark for translation."""

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

from tests.support.programs import ROOT


def marked_phrases():
    methods = [("trustsurvey/**.py", "python"), ("templates/**.html", "jinja2")]
    options = {"templates/**.html": {"trimmed": "true", "silent": "false"}}
    keywords = DEFAULT_KEYWORDS | {"phrase": None, "lazy_gettext": None}
    found = extract_from_dir(ROOT, methods, options, keywords)
    return list(dict.fromkeys(message for _, _, message, *_ in found))
