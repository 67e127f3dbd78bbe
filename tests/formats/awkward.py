"""Markdown that takes a careless parser quadratic time. A benchmark times it."""

AWKWARD = {
    "sparse tables": ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "b\n" * 250 + "\n") * 40,
    "an open title": '[a]: b "\n' + "title\n" * 10_000,
    "a deep quote": ">" * 100_000,
    "blank lines": "\n" * 100_000 + "-",
}
