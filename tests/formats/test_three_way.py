import subprocess
from random import Random

import pytest

from memory.formats.three_way import merge_lines


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\nb\nc", "A\nb\nc", "a\nb\nc\nd\n", ("A\nb\nc\nd\n", False)),
        ("a\nb\nc\n", "a\nc\n", "a\nb\nC\n", ("a\nC\n", False)),
        ("a\n", "a\nb\n", "a\nb\nc\n", ("a\nb\nc\n", False)),
        ("a", "a\nb", "a\nc", ("a\nb\nc", True)),
        ("a\nb\n", "a\nX\n", "a\nY\n", ("a\nY\n", True)),
    ],
)
def test_it_merges(base, ours, theirs, merged):
    assert merge_lines(base, ours, theirs) == merged


def test_where_git_merges_cleanly_it_gives_the_same(tmp_path):
    random, clean = Random(0), 0
    base = [f"line {n}\n" for n in range(30)]

    def edited(side):
        lines = base.copy()
        for _ in range(2):
            at = random.randrange(len(lines))
            lines[at : at + random.randrange(3)] = [
                f"{side} {at} {n}\n" for n in range(random.randrange(3))
            ]
        return "".join(lines)

    for _ in range(60):
        texts = {"ours": edited("ours"), "base": "".join(base), "theirs": edited("theirs")}
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        done = subprocess.run(
            ["git", "merge-file", "-p", *texts], cwd=tmp_path, capture_output=True, text=True
        )
        if done.returncode == 0:
            clean += 1
            assert merge_lines(**texts) == (done.stdout, False)
    assert clean > 20
