import re

import pytest

from docs import generate
from tests.support.installation import CHECKOUT

PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md")]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


def test_the_readme_leads_to_every_page():
    readme = CHECKOUT / "README.md"
    assert set(PAGES) - {path for path, _ in links(readme)} == {readme}


def test_the_generated_pages_are_current():
    """If not, run `make docs`."""
    made = generate.pages()
    assert {path: path.read_text() for path in made} == made


def test_every_setting_is_listed():
    source = "".join(each.read_text() for each in CHECKOUT.glob("mnemogate/**/*.py"))
    page = (CHECKOUT / "docs/reference/settings.md").read_text()
    names = set(re.findall(r'"MNEMOGATE_(\w+)"', source))
    short = {re.sub(r"^(OIDC|ARCHIVE)(?=_)", "", name) for name in names}
    assert {name for name in short if f"{name}`" not in page} == set()
