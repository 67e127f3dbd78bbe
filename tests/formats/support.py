"""Short ways to build and change documents, and Markdown made of awkward lines."""

from hypothesis import strategies as st

from memory.formats.changes import from_operations, from_text
from memory.formats.entries import Kind
from memory.formats.merge import merge, render

RULEBOOK = Kind.RULEBOOK

LINES = [
    *("", "", "", " ", "\t", "text", "more text ", "  indented", "    code", "\f", "a\u2028b"),
    *("# Heading", "===", "---", "***", "- item", "- other", "-", "  - nested", "1. one", "2. two"),
    *("```", "```sh", "~~~", "  ```", "<!--", "-->", "<!-- note -->", "<div>", "<pre>", "</pre>"),
    *("> quote", ">", "a | b", "- a | b", "--|--", "  --|--", "[link]: /url", "key: value"),
]
markdown = st.builds(
    lambda lines, last: "".join(line + end for line, end in lines) + last,
    st.lists(
        st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\n", "\n\n", "\r\n", "\r"])),
        max_size=12,
    ),
    st.sampled_from(["", *LINES]),
)
written_markdown = markdown.filter(str.strip)


def document(text, kind=RULEBOOK):
    return merge(kind, (), from_text(kind, (), text)).entries


def rewrite(base, text, kind=RULEBOOK):
    return merge(kind, base, from_text(kind, base, text))


def operate(base, *operations, kind=RULEBOOK):
    return merge(kind, base, from_operations(kind, base, operations))


def text_of(merged):
    return render(RULEBOOK, merged.entries)


def add(text, **anchor):
    return {"op": "add", "text": text, **anchor}


def replace(entry, text):
    return {"op": "replace", "entry": entry.id, "text": text}


def remove(entry):
    return {"op": "remove", "entry": entry.id}


def move(entry, after):
    return {"op": "move", "entry": entry.id, "after": after and after.id}
