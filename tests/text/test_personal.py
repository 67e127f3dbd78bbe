import json
from collections import Counter

import pytest

from memory.text.detectors import personal_data
from tests.support.corpus import each

LABELS = {
    "EMAIL_ADDRESS": "email",
    "PHONE_NUMBER": "phone",
    "CREDIT_CARD": "card",
    "IBAN_CODE": "iban",
    "US_SSN": "ssn",
    "IP_ADDRESS": "ip-address",
}


@pytest.mark.parametrize(
    ("template", "value", "label"),
    [
        ("Write to {}.", "ann.o'neil+x@example.com", "email"),
        ("请联系{}谢谢", "li@example.cn", "email"),
        ("<{}>", "jürgen@müller.de", "email"),
        ("Try {}.", "+49 30 901820", "phone"),
        ("Try {}.", "(415) 555-2671", "phone"),
        ("Try {}, or not", "415-555-2671", "phone"),
        ("Call Ann on {} today", "555 2671", "phone"),
        ("电话：{}", "13812345678", "phone"),
        ("Use {} 12/29", "4111 1111 1111 1111", "card"),
        ("Use {}.", "3782-822463-10005", "card"),
        ("Pay {} from now on", "DE89 3704 0044 0532 0130 00", "iban"),
        ("Pay {} from now on", "BE68 5390 0754 7034", "iban"),
        ("It is {}.", "123-45-6789", "ssn"),
        ("SSN: {}", "123456789", "ssn"),
        ("From {}:443", "203.0.113.7", "ip-address"),
        ("From {}.", "2001:db8::8a2e:370:7334", "ip-address"),
    ],
)
def test_finds(template, value, label):
    start = template.index("{")
    assert personal_data.find(template.format(value)) == [(start, start + len(value), label)]


@pytest.mark.parametrize(
    "text",
    [
        "git@github.com:acme/app.git, noreply@acme.io, 1+ann@users.noreply.github.com",
        "pkg@1.2.3 react@18.x icon@2x.png postgres://user:pw@db.acme.io ssh root@box.acme.io",
        "127.0.0.1 0.0.0.0 255.255.255.0 10.0.0.0/8 ::1 std::vector 12:30:45",
        "version 1.2.3.4, v2.10.3.1, lib==4.9.3.2, 1.2.3.4.5",
        "Call on 2026-03-14, 14.03.2026 or 03-14-2026 09:30",
        "It costs 1 000 000, or 3.14159265, at 1700000000000",
        "4111 1111 1111 1112, DE89 3704 0044 0532 0130 01, 000-12-3456",
        "550e8400-e29b-41d4-a716-446655440000",
    ],
)
def test_leaves_alone(text):
    assert personal_data.find(text) == []


@pytest.mark.parametrize("path", each("pii"))
def test_recall_and_precision_on_labelled_texts(path):
    labelled, found, agreed = Counter(), Counter(), Counter()
    for sample in json.loads(path.read_bytes()):
        spans = personal_data.find(sample["full_text"])
        found.update(span.label for span in spans)
        for truth in sample["spans"]:
            if label := LABELS.get(truth["entity_type"]):
                labelled[label] += 1
                agreed[label] += any(
                    kind == label
                    and start < truth["end_position"]
                    and truth["start_position"] < end
                    for start, end, kind in spans
                )
    for label, count in labelled.items():
        assert agreed[label] / count >= (0.8 if label == "phone" else 0.95), label
        assert agreed[label] / found[label] >= 0.9, label
