"""The links of a page, and a form as a browser would send it."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote_plus

from tests.web.shown_forms import words


def linked(response, path):
    """The ids that the page links to at that path, in order."""
    assert response.status_code == 200, words(response)
    return [unquote_plus(id) for id in re.findall(rf'href="{path}\?id=([^"&]+)"', response.text)]


def form_of(response, action, number=0):
    parser = _Forms()
    parser.feed(response.text)
    return [fields for to, fields in parser.forms if to == action][number]


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms = []
        self.name = None

    def handle_starttag(self, tag, pairs):
        given = dict(pairs)
        if tag == "form":
            self.forms.append((given.get("action"), {}))
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.forms[-1][1][given["name"]] = given.get("value", "")
        elif tag in ("select", "textarea"):
            self.name = given["name"]
        elif tag == "option" and self.name and ("selected" in given or self.name not in self.forms[-1][1]):
            self.forms[-1][1][self.name] = given["value"]

    def handle_data(self, data):
        if self.name and self.lasttag == "textarea":
            self.forms[-1][1][self.name] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.name = None
