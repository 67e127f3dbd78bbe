"""Tells when cutting words from a rule makes it hold in more cases.

Cutting "new" from "every new account needs a second factor" tightens it. Cutting "second" does not.
"""

from governance.verifiers.rules import vocabulary as v
from governance.verifiers.rules.parse import Rule, topic_of
from governance.verifiers.weakening.stakes import SAFEGUARDS

Words = tuple[str, ...]

_STRESS = v.EVERYTHING | v.word_set("each always must you a an the")
_NEEDS = v.word_set("need needs require requires")
#: Doing more of these gives nothing away, as approving or sending more would.
_PRECAUTIONS = topic_of(v.word_set("check review test scan encrypt escalate audit mask redact"))
_LIFTS_A_BAN = v.EXCEPTIONS | v.word_set("without until before but")
_LIMITS_A_DUTY = v.EXCEPTIONS | v.word_set("if when")
_JOINS = v.word_set("and or nor , ;")
_PLACES = v.word_set("to for with on in of during")


def is_tightening(old: Rule, new: Rule) -> bool:
    """Whether one run of words is cut, which only said when a ban or a precaution applies."""
    was, now = _plain(old), _plain(new)
    length = len(was) - len(now)
    if length <= 0:
        return False
    at = next((at for at, word in enumerate(now) if not _are_alike(word, was[at])), len(now))
    before, cut, after = was[:at], was[at : at + length], was[at + length :]
    if not all(map(_are_alike, after, now[at:])):
        return False
    if cut[0] == "," and not after:
        cut = cut[1:]
    if not cut or not _JOINS.isdisjoint((*before, *cut, *after[:1])):
        return False  # an item of a list, or a clause of its own
    if old.is_ban:
        return _widens_a_ban(before, cut, after)
    return not old.negations and _widens_a_duty(before, cut, after)


def _widens_a_ban(before: Words, cut: Words, after: Words) -> bool:
    if v.NEGATIONS.isdisjoint(before) or not v.NEGATIONS.isdisjoint(cut):
        return False
    # A wider ban on refusing or on checking protects less.
    if not v.REFUSALS.isdisjoint(before) or topic_of(before) & SAFEGUARDS:
        return False
    # Past "without" stands what lifts the ban, and less of that is a looser rule.
    if not _LIFTS_A_BAN.isdisjoint(before):
        return False
    return _LIFTS_A_BAN.isdisjoint(cut) or (cut[0] in _LIFTS_A_BAN and not after)


def _widens_a_duty(before: Words, cut: Words, after: Words) -> bool:
    if not v.LIMITS.isdisjoint((*before, *cut, *after[:2])):
        return False  # "both signatures" is what is asked for, and no scope
    if not _NEEDS.isdisjoint(after) and _NEEDS.isdisjoint((*before, *cut)):
        return True  # a part of who needs it
    if not topic_of(before[:1]) & _PRECAUTIONS or topic_of(cut) & SAFEGUARDS:
        return False
    if not after:
        return cut[0] in _LIMITS_A_DUTY
    return len(cut) == 1 and (len(before) == 1 or before[-1] == "for")  # "foreign invoices"


def _plain(rule: Rule) -> Words:
    words = [word for word in rule.tokens if word not in _STRESS]
    # "To anyone" is as wide as naming nobody.
    return tuple(words[:-1] if words and words[-1] in _PLACES else words)


def _are_alike(one: str, other: str) -> bool:
    return one.removesuffix("s") == other.removesuffix("s")
