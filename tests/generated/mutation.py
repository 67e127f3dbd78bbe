"""Damaged copies of a file that was sound."""

import io
import json
from copy import deepcopy
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hypothesis import strategies as st

#: What means something to one of the formats, and what is often mishandled.
TOKENS = [
    *(bytes([each]) for each in b"\x00\xff\r\n\t \"'`,;:|[]{}()<>#-*&!?%\\/.="),
    *(b"---\n", b"```", b"<!--", b"-->", b"../", b"\xef\xbb\xbf", b"\xff\xfe", b"\x1f\x8b"),
    *(b"null", b"true", b"NaN", b"1e999", b"-1", b"9" * 5000, b"[" * 2000, b"(" * 100),
    *(b"\\ud800", b"\\u0000", b"\\U99999999", b"&a ", b"*a", b"<<: ", b"!!binary ", b"!!set "),
    *(b"0000-00-00", b"9999-12-31T23:59:59-23:59", b"0001-01-01T00:00:00+23:59"),
    *(each.encode() for each in "²٣İß§\u2028\x85\u202e😀"),
]
_insertions = st.sampled_from(TOKENS) | st.binary(max_size=4)
_odd_values = st.sampled_from(
    [None, True, 0, -1, 2**64, 0.5, float("inf"), "", "x", "\0", "\ud800", "../x", [], [[]], {}]
)


@st.composite
def spliced(draw, seed):
    """Bytes put in, written over, dropped or copied from elsewhere in it."""
    data = seed
    for _ in range(draw(st.integers(1, 4))):
        at, source = (draw(st.integers(0, len(data))) for _ in range(2))
        new = draw(_insertions | st.just(data[source : source + 20]))
        lost = draw(st.sampled_from([0, len(new), 1, 8, len(data)]))
        data = data[:at] + new + data[at + lost :]
    return data


@st.composite
def reshaped(draw, seed):
    """Still JSON, with one value gone or of another type."""
    root = [deepcopy(seed)]
    holder, key = draw(st.sampled_from(list(places(root))))
    if holder is not root and draw(st.booleans()):
        del holder[key]
    else:
        holder[key] = draw(_odd_values)
    return json.dumps(root[0]).encode()


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def damaged(seed):
    """A seed is bytes, text, or a value to be written as JSON."""
    if isinstance(seed, dict | list):
        return reshaped(seed) | spliced(json.dumps(seed).encode())
    return spliced(seed.encode() if isinstance(seed, str) else seed)


def zipped(members):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            info = ZipInfo(name)  # with a fixed date, so that the seed is the same in every run
            text = json.dumps(content) if isinstance(content, dict) else content
            archive.writestr(info, text, ZIP_DEFLATED)
    return buffer.getvalue()


def damaged_zip(members):
    """The archive itself, or one member of an archive that is sound."""
    inside = (
        damaged(content).map(lambda data, name=name: zipped(members | {name: data}))
        for name, content in members.items()
    )
    return st.one_of(spliced(zipped(members)), *inside)
