import pytest

from governance.evaluation import case_files
from memory.errors import Refusal
from tests.support.installation import CHECKOUT


def read(name, text, encoding="utf-8"):
    found = case_files.read(name, text.encode(encoding)).cases
    return [(each.input, each.expectations["must_say"], each.held_out) for each in found]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", 'input,must_say,held_out\r\n"Café, 2","no\r\n50.10",TRUE\r\n,,\r\n', "utf-8-sig"),
        ("a.csv", 'sep=;\nCases\n\nPrompt;Expected;Held out\nCafé, 2;"no\n50.10";x\n', "cp1252"),
        ("a.txt", "input\tmust say 1\tmust say 2\tsplit\nCafé, 2\tno\t50.10\ttest\n", "utf-16"),
        ("a.csv", ",input,expected,holdout\n0,\"Café, 2\",\"['no', '50.10']\",1\n", "utf-8"),
        ("a.jsonl", '\n{"input": "Café, 2", "mustSay": ["no", 50.10], "held_out": true}', "utf-8"),
        ("a.json", '[{"input": "Café, 2",\n"expected": "no\\n50.10", "held_out": 1}]', "utf-8"),
        ("a.csv", '```csv\ninput,answer,hidden\n"Café, 2","no\n50.10",y\n```\n', "utf-8"),
        ("a.yml", "- input: Café, 2\n  must_say: [no, 50.10]\n  held_out: yes\n", "utf-8"),
        (
            "a.yaml",
            "x: &x {held_out: y}\ncases:\n- <<: *x\n  input: Café, 2\n  expect: [no, 50.10]",
            "utf-8",
        ),
    ],
)
def test_files_as_people_save_them(name, text, encoding):
    assert read(name, text, encoding) == [("Café, 2", "no\n50.10", True)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "No header"),
        ("a.csv", "input,must_say\n", "no cases"),
        ("a.csv", "input,must_say\nHi, you,hello\n", "Line 2 has more cells"),
        ("a.csv", 'input,must_say\nA,b\n"Hi,hello\nB,c\n', "Line 3 has a quote"),
        ("a.csv", "input,must_say,held_ot\nHi,hello,yes\n", "Did you mean held_out"),
        ("a.csv", "input,must_say,held_out\nHi,hello,maybe\n", "Line 2: held_out"),
        ("a.jsonl", '{"input": "a", "expected": "b"}\n{"input": ', "Line 2 is not valid JSON"),
        ("a.jsonl", '{"input": {"a": 1}}', "needs one input"),
        pytest.param("a.jsonl", "[" * 100_000, "nested", id="deep"),
        ("a.yaml", "- input: [", "not valid YAML"),
        ("a.yaml", "- input: a\n  must_say: {b: c}", "must be a phrase"),
        ("a.xlsx", "PK\x03\x04", "save it as CSV"),
    ],
)
def test_refusals_name_the_cause(name, text, message):
    with pytest.raises(Refusal, match=message):
        read(name, text)


def test_the_examples_agree():
    folder = CHECKOUT / "examples" / "runner"
    table, listed = (read(n, (folder / n).read_text("utf-8")) for n in ("cases.csv", "cases.yaml"))
    assert {each[:2] for each in listed} < {each[:2] for each in table}
