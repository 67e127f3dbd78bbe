import pytest

from memory.text.tokens import normalise_prose, words


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        ("删除", "请不要删除Git文件。"),
        ("git", "请不要删除Git文件。"),
        ("ファイル", "このファイルを消さない"),
        ("ลบไฟล์", "ห้ามลบไฟล์นี้"),
        ("احمد", "قال أَحْمَد"),
        ("STRASSE", "Die Straße."),
        ("u\u0308ber", "Über alles"),
        ("don't", "Don’t!"),
    ],
)
def test_a_part_has_the_words_of_the_whole(part, whole):
    assert set() < set(words(part)) <= set(words(whole))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Be  brief.\n", "be brief"),
        ("Be brief! Be kind.", "Be brief.\nBe kind"),
        ("- One.\n- Two.", "- one\n- two"),
        ("Run `make`.", "run  `make`"),
        ("See https://acme.io/A.", "see https://acme.io/A"),
        ("不要删除。", "不要删除"),
    ],
)
def test_repeats(one, other):
    assert normalise_prose(one) == normalise_prose(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Run `rm -r`", "Run `rm -R`"),
        ("Run ``a ` B``", "Run ``a ` b``"),
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```"),
        ("See https://acme.io/A", "See https://acme.io/a"),
        ("At most 1.5", "At most 15"),
        ("Do not. Delete it", "Do not delete it"),
        ("git add .", "git add"),
    ],
)
def test_no_repeats(one, other):
    assert normalise_prose(one) != normalise_prose(other)
