"""The sample's pages show names and everyday words, not ids and our own terms."""

import re
from collections import Counter, deque
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

import pytest
from django.urls import Resolver404, resolve

from memory.workspaces.models import User
from mnemogate.sample.fill import OWNER, fill_sample

BARE_ID = re.compile(r"\b[a-z]{3}_[0-9A-Za-z]{20,}\b")
OUR_WORDS = re.compile(
    r"\b(?:(?:subject|credit|baseline|arm|guard|drill|epoch|verifier)s?"
    r"|composite reward|kappa|residue|tagged|standing|golden)\b",
    re.IGNORECASE,
)
#: Where a term is explained in place.
EXPLAINED = re.compile(r"GDPR calls \w+ a data subject request|chance[a-z ]* \(Cohen's kappa\)")
MUST_BE_REACHED = {"queue", "proposal", "document", "request", "person", "activity", "integrity"}
MOST_OF_A_KIND = 2


class Page(HTMLParser):
    """What is read or heard of a page, without its code samples, and where it leads."""

    CODE = ("code", "pre", "script", "style", "textarea")

    def __init__(self, html):
        super().__init__()
        self.texts, self.links, self.in_code = [], [], 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self.in_code += tag in self.CODE
        self.links += filter(None, [tag == "a" and given.get("href"), given.get("hx-get")])
        spoken = ("aria-label", "placeholder", "title", "hx-confirm")
        self.texts += filter(None, map(given.get, spoken))

    def handle_endtag(self, tag):
        self.in_code -= tag in self.CODE

    def handle_data(self, data):
        if not self.in_code and data.strip():
            self.texts.append(" ".join(data.split()))

    def faults(self):
        for before, text in zip(["", *self.texts], self.texts, strict=False):
            if OUR_WORDS.search(EXPLAINED.sub("", text)) or (
                BARE_ID.search(text) and before != "Id"
            ):
                yield text


def kind_of(url):
    """Pages are alike if they have one route and tab."""
    parts = urlsplit(url)
    try:
        name = resolve(parts.path).url_name
    except Resolver404:
        return None
    query = dict(parse_qsl(parts.query))
    is_ours = name and not parts.netloc and name != "api-reference"
    return (name, query.get("tab") or query.get("show")) if is_ours else None


def test_ids_and_our_words_are_found_except_in_code_and_id_rows():
    key = "sub_" + "a1" * 13
    fine = f"<code>subject {key}</code><dt>Id</dt><dd>{key}</dd><p>An alarm</p>"
    faulty = f"<p>For {key}</p><input placeholder='Subject'><b>Two arms</b>"
    assert list(Page(fine + faulty).faults()) == [f"For {key}", "Subject", "Two arms"]


@pytest.mark.one_database
def test_no_page_of_the_sample_shows_a_bare_id_or_a_word_of_our_own(db, client):
    fill_sample()
    client.force_login(User.objects.get(username=OWNER))
    waiting, seen, visits, faults = deque(["/"]), set(), Counter(), {}
    while waiting:
        kind = kind_of(url := waiting.popleft())
        if not kind or url in seen or visits[kind] >= MOST_OF_A_KIND:
            continue
        seen.add(url)
        visits[kind] += 1
        reply = client.get(url)
        if reply.status_code == 302:
            waiting.append(reply.url)
        elif "text/html" in reply.get("Content-Type", ""):
            page = Page(reply.getvalue().decode())
            faults |= dict.fromkeys(page.faults(), kind[0])
            waiting += [urldefrag(urljoin(url, link)).url for link in page.links]

    assert not faults, "\n".join(f"{name}: {text}" for text, name in faults.items())
    assert {name for name, _ in visits} >= MUST_BE_REACHED
