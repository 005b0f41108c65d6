"""Posts a form as the page gave it, so that a test sends only what a browser could."""

import html
import re


def form_on(site, address, action, **having):
    """The fields of the page's form that posts to `action` and has these values."""
    page = site.get(address)
    assert page.status_code == 200, page.text
    for form in re.findall(rf'<form method="post" action="{action}".*?</form>', page.text, re.DOTALL):
        pairs = re.findall(r'<input type="(?:hidden|text)" name="(\w+)"[^>]* value="([^"]*)"', form)
        pairs += re.findall(r'<textarea name="(\w+)"[^>]*>\n(.*?)</textarea>', form, re.DOTALL)
        fields = {name: html.unescape(value) for name, value in pairs}
        if having.items() <= fields.items():
            return fields
    raise AssertionError(f"{address} has no such form for {action}")


def words(response):
    """What the page says, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text.partition("<main")[2])).split())
