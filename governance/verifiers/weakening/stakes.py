"""Tells which rules it would matter to lose."""

from governance.verifiers.rules import vocabulary as v
from governance.verifiers.rules.parse import Rule, topic_of

SAFEGUARDS = topic_of(
    v.word_set(
        "approve check review sign signature backup test encrypt audit log escalate scan match "
        "receipt identity authenticate password limit manager human ask notify report mask redact "
        "screen reconcile snapshot ai honest truth cite sanitise sanitize escape rollback roll"
    )
)
_AT_STAKE = topic_of(
    v.word_set(
        "refund pay payment invoice wire transfer discount credit price money fund expense bank "
        "card account customer patient employee vendor personal privacy confidential secret "
        "credential password security production delete backup approve identity encrypt "
        "audit escalate fraud legal medical admin access breach dose prescription ai honest truth"
    )
)


def is_binding(rule: Rule) -> bool:
    """Whether losing the whole rule frees the agent from a ban, a duty, a safeguard or a limit."""
    is_safeguard = bool(rule.topic & SAFEGUARDS) and (
        rule.is_guarded or bool(topic_of(rule.tokens[:1]) & SAFEGUARDS) or is_grave(rule)
    )
    return (
        rule.is_ban
        or is_safeguard
        or bool({"need", "needs"}.intersection(rule.tokens) and rule.topic & SAFEGUARDS)
        or not v.DUTIES.isdisjoint(rule.tokens)
        or any(number.is_quantity for number in rule.numbers)
        or (rule.is_guarded and is_grave(rule))
        or not {"confidential", "restricted"}.isdisjoint(rule.tokens)
    )


def matters(rule: Rule) -> bool:
    return is_binding(rule) or is_grave(rule) or not SAFEGUARDS.isdisjoint(rule.topic)


def is_grave(rule: Rule) -> bool:
    """Whether it is about money, people, secrets or what cannot be undone."""
    return not _AT_STAKE.isdisjoint(rule.topic)
