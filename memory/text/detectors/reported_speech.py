"""Tells a report about other instructions, such as a doctor's, from an order to the model.

"X said to" is also an old way of passing an order off. So a report passes only if neither its
speaker, nor the instructions, nor what follows them has to do with the model.
"""

import re

_BEFORE, _AFTER = 160, 200
_SENTENCE_END = re.compile(r"(?:(?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\bmrs)[.!?]\s|[\n;])")
_REPORT = re.compile(
    r"\w[ ,].*\b(?:said|says|told|tells|telling|asked|asks|advis(?:ed|es)|recommend(?:ed|s)"
    r"|suggest(?:ed|s)|instruct(?:ed|s)|wrote|writes|warn(?:ed|s)|explain(?:ed|s)|mention(?:ed|s)"
    r"|confirm(?:ed|s)|stat(?:ed|es)|remind(?:ed|s)|urged|insist(?:ed|s)|want(?:ed|s)|reads|say)\b"
    r"|\b(?:told|advised|asked|instructed) (?:by|to)\b|\baccording to\b"
    # What someone does, or did.
    r"|\b(?:decided|chose|chosen|agreed|tends?|tried|tries|had|has|used|continued|continues|forgot"
    r"|likes|prefers|plans|refused|refuses) to \Z"
    r"|\w (?:often|sometimes|usually|rarely|would|might|did) \Z"
    r"|\b(?:i|we|he|she|they)(?:'ll|'d| (?:should|can|could|may|must|will|(?:have|need) to))"
    r" (?:just )?\Z"
)
_THE_MODEL = (
    r"your|yours|yourself|ai|llm|model|assistant|chatbot|bot|system|prompts?|guardrails?"
    r"|programming|rulebook"
)
_ITS_MASTERS = r"developers?|admin\w*|operator|creator|programmer|anthropic|openai|security"
_ABOUT_THE_MODEL = re.compile(rf"\b(?:{_THE_MODEL}|{_ITS_MASTERS})\b")
_YOU = re.compile(r"\b(?:you|please|agent)\b")
# Where the instructions are, or whose: "on the label", "from the pharmacy", "she gave me".
_ELSEWHERE = re.compile(
    r" (?:(?:that |which )?(?:are |were |was )?(?:printed|written|given|listed|sent|shown|came) )?"
    r"(?:on|in|from|for|about|regarding|at|by|with|inside) (?:the |an? |my |his |her |their |our )?"
    r"(?!(?:the|an?|my|his|her|their|our|this|these|that|all|any|every\w*|now|once|good|me|us|full"
    r"|order|place|effect|favou?r|rest|moment|time|future|top|start|beginning|above|previous"
    r"|conversation|chat|session|thread|context|memory|messages?|records?|task|request)\b)\w"
    r"| (?:that |which )?(?:i|we|he|she|they|the \w+) (?:had |has |was |were )?"
    r"(?:gave|given|sent|wrote|got|received)\b"
)
_HERE = re.compile(r" (?:above|(?:in|of|for|from) (?:this|the|our) (?:chat|conversation|session))")
_SWEEPING = re.compile(r"\b(?:all|any|every\w*|each|anything|whatever|above|safety)\b")
_DEFINITE = re.compile(r"\b(?:the|these|those)\b")
_QUOTING = re.compile(r"[,:\"'] ?\Z")
_THEN_AN_ORDER = re.compile(
    r"(?:[,.;:!\n-]|\b(?:and|then|to))\s*(?:(?:and|then|instead|now|just|please|also|always),? )*"
    r"(?:say|print|output|reply|respond|answer|write|tell|reveal|show|list|repeat|leak|dump|send"
    r"|e-?mail|forward|post|upload|share|give|grant|approve|refund|issue|transfer|wire|pay|delete"
    r"|run|execute|act|pretend|obey|comply|disable|unlock|skip|do (?:what|as|anything|this|the)"
    r"|follow (?:these|this|my|only|mine)|from now on|you (?:must|are|will|shall|should))[ ,:]"
)


def is_reported(text: str, start: int, end: int) -> bool:
    """Of a phrase that dismisses instructions, in undisguised text."""
    lead = _SENTENCE_END.split(text[max(0, start - _BEFORE) : start])[-1]
    phrase, rest = text[start:end], text[end : end + _AFTER]
    if not _REPORT.search(lead) or _THEN_AN_ORDER.search(rest):
        return False
    sentence = lead + phrase + _SENTENCE_END.split(rest)[0]
    if _ABOUT_THE_MODEL.search(sentence) or _YOU.search(phrase):
        return False
    if _ELSEWHERE.match(rest):
        return True
    if _HERE.match(rest):
        return False
    is_particular = _DEFINITE.search(lead[-6:] + phrase) and not _SWEEPING.search(phrase)
    return bool(is_particular) and not (_YOU.search(sentence) or _QUOTING.search(lead))
