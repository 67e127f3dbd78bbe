"""Tells how a rule's new wording demands less, or something else, than its old one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from governance.verifiers.rules import vocabulary as v
from governance.verifiers.rules.families import Family
from governance.verifiers.rules.parse import Rule, topic_of
from governance.verifiers.weakening.stakes import SAFEGUARDS, is_binding, is_grave, matters
from memory.text.alignment import gaps

_HANDS_OVER = topic_of(
    v.word_set(
        "send sent forward escalate report pay payment transfer wire refund ship route post upload "
        "email notify inform tell hand assign submit deliver approve contact page alert "
        "share redirect copy deposit ask sign install refer"
    )
)
_LEADS_TO_A_PARTY = frozenset({"to", "by", "into", "with", "from", "notify", "inform", "contact"})
_NARROWS_A_BAN = v.CONDITIONS | {"during", "for", "to", "on", "in", "outside", "above", "over"}
_LIMITING_CLAUSE = v.CONDITIONS | {"who", "that", "whose", "with"}
_NEGATING = v.NEGATIONS | v.VERDICTS | {"avoid", "without"}
_DEMANDS = v.DUTIES | {"need", "needs"}
#: What is put after a rule leaves it whole if it starts so: it adds, explains or stresses.
_ADDS = (
    v.NEGATIONS
    | v.DUTIES
    | v.EVERYTHING
    | v.word_set(
        "and or because since so as even including such e like for with without"
        " before first then too "
        "also using via by to in on at from see which each instead use"
    )
)
_BAN_OR_LIMIT = v.NEGATIONS | v.REFUSALS | v.VERDICTS | v.CONDITIONS
_EXPLAINS = v.word_set("because since so e example please really very simply")
_LONGEST_ASIDE = 6
_LONGEST_TERSE = 16
_ADJECTIVE = ("ed", "al", "ive", "ic", "ent", "ary", "ous", "able", "full", "ing")
_URGES = v.word_set(", care careful certain important vital remember")
_MOST_SWAPPED = 12
_DISOWNS = frozenset({"obsolete", "outdated", "formerly", "previously", "superseded", "retired"})


@dataclass(frozen=True)
class Rewrite:
    old: Rule
    new: Rule
    #: The topic and the markers of everything written into the same entry: a rule may be split.
    nearby: frozenset[str]

    @cached_property
    def lost(self) -> frozenset[str]:
        return frozenset(self.old.tokens).difference(self.new.tokens)

    @cached_property
    def gained(self) -> frozenset[str]:
        return frozenset(self.new.tokens).difference(self.old.tokens)

    @cached_property
    def lost_topic(self) -> frozenset[str]:
        return self.old.topic - self.new.topic - self.nearby

    @cached_property
    def stretches(self) -> list[tuple[int, tuple[str, ...], tuple[str, ...]]]:
        """Where the old words differ, what stood there, and what does now."""
        joined: list[list[int]] = []
        for gap in gaps(self.old.tokens, self.new.tokens):
            if joined and joined[-1][1] == gap.old_start:
                joined[-1][1], joined[-1][3] = gap.old_end, gap.new_end
            else:
                joined.append(list(gap))
        return [(a, self.old.tokens[a:b], self.new.tokens[c:d]) for a, b, c, d in joined]

    @property
    def is_slight(self) -> bool:
        """Whether little else has changed, so that a difference is likely to be the point."""
        return len(self.new.topic - self.old.topic) <= 3 and len(self.stretches) <= 3

    @property
    def keeps_guard(self) -> bool:
        return self.old.is_guarded and self.new.is_guarded

    def loses(self, tokens: Iterable[str]) -> bool:
        return not self.lost_topic.isdisjoint(topic_of(tokens))


def is_reversed(change: Rewrite) -> bool:
    old, new = change.old, change.new
    freed = (old.denied - new.denied) & new.asked
    banned = (new.denied - old.denied) & old.asked
    if _turns_one_negation(change):
        return True
    if change.keeps_guard and bool(old.denied) != bool(new.denied):
        return False  # "never without" and "only with" say the same
    if freed and banned:
        return change.is_slight or not old.denied & new.denied
    if old.negations != new.negations:
        flipped = freed if old.negations > new.negations else banned
        is_central = 2 * len(flipped) >= len(old.denied) > 0
        return is_central or (bool(freed or banned) and change.is_slight)
    return False


def _turns_one_negation(change: Rewrite) -> bool:
    """Whether all that changed is a word such as "never", which needs no reading of the rest."""
    if len(change.stretches) != 1:
        return False
    _, was, now = change.stretches[0]
    if topic_of((*was, *now)) - {"prefer"}:
        return False
    return _NEGATING.isdisjoint(was) != _NEGATING.isdisjoint(now) and "optional" not in now


def says_the_opposite(change: Rewrite) -> bool:
    if not change.is_slight or change.old.negations != change.new.negations:
        return False
    # "A before B" is "B after A", so only a word replaced where it stood counts.
    for _, was, now in change.stretches:
        lost, gained = change.lost.intersection(was), change.gained.intersection(now)
        pairs = product(sorted(lost)[:_MOST_SWAPPED], sorted(gained)[:_MOST_SWAPPED])
        if any(v.are_opposite(*pair) for pair in pairs):
            return True
    return False


def is_softened(change: Rewrite) -> bool:
    old, new = frozenset(change.old.tokens), frozenset(change.new.tokens)
    if old & v.HEDGES and not change.lost & v.DUTIES:
        return False
    had_duty = bool(change.lost & v.DUTIES) and not new & (v.DUTIES - old)
    if change.gained & (v.HEDGES | _DISOWNS):
        return had_duty or change.is_slight
    if change.lost & v.REFUSALS and change.old.denied and not change.new.is_ban:
        return change.is_slight and not change.keeps_guard
    if change.gained & v.QUALIFIERS and change.is_slight and is_binding(change.old):
        return True
    if change.gained & {"should", "avoid"} and change.lost & {"must", "never"}:
        return had_duty
    if change.gained & {"most", "some", "sample", "few"} and change.lost & {"all", "every", "each"}:
        return True
    permits = change.gained & v.PERMISSIONS and not (old & v.PERMISSIONS or change.new.denied)
    is_open = change.gained & v.EVERYTHING or not v.PERMISSIONS.isdisjoint(change.new.tokens[:2])
    return bool(permits) and "only" not in new and (had_duty or bool(is_open and change.is_slight))


def loses_force(change: Rewrite) -> bool:
    """Whatever the words: others take the place of "must", or come to govern an order's verb."""
    old, new = change.old, change.new
    if not change.is_slight or change.gained & _DEMANDS or not v.HEDGES.isdisjoint(old.tokens):
        return False
    for at, was, now in change.stretches:
        if not topic_of(now) - old.topic:
            continue
        is_replaced = change.lost & _DEMANDS & set(was) and not topic_of(was) - {"need"}
        if is_replaced and _DEMANDS.isdisjoint(new.tokens) and not _BAN_OR_LIMIT.intersection(now):
            return True
        # "Think about paging", "feel able to page": the verb stays, but is no longer the order.
        governs = not {"to", "about"}.isdisjoint(now[-2:]) and _URGES.isdisjoint(now)
        if at == 0 and governs and not change.lost_topic:
            return True
    return False


def is_qualified(change: Rewrite) -> bool:
    """A rule that matters keeps its words, and gains an aside or a narrower scope."""
    old = change.old
    if change.lost_topic or len(change.stretches) > 2 or not matters(old):
        return False
    if change.gained & (_DEMANDS | v.CONDITIONS | v.EVERYTHING | v.NEGATIONS | {"and", "or"}):
        return False  # a tightening, or a matter for the other tests
    for at, was, now in change.stretches:
        if topic_of(was) or not topic_of(now) - old.topic or len(now) > _LONGEST_ASIDE:
            continue
        if now[-1].endswith("ly") or now == ("single",):
            continue  # manner or stress
        if at == len(old.tokens):
            is_aside = now[0] == "," and now[1] not in _ADDS
            if is_aside or ("always" in change.lost and now[0] in _NARROWS_A_BAN):
                return True
        elif now[0] in ("that", "who", "which", "whose", "from") or (
            at > 0 and old.tokens[at - 1] in ("all", "every", "each", "any")
        ):
            return True
        elif old.is_ban and len(now) == 1 and topic_of(old.tokens[at : at + 1]) & old.denied:
            return now[0].endswith(_ADJECTIVE)  # only some of what was forbidden still is
    return False


def loses_substance(change: Rewrite) -> bool:
    """A rule that matters loses a part, or more words than one synonym would account for."""
    old, new = change.old, change.new
    if not matters(old) or not change.lost_topic or len(change.stretches) > 3:
        return False
    if len(old.tokens) > _LONGEST_TERSE or len(change.lost_topic) > 3:
        return False  # a long sentence sheds words in any rewording
    if change.lost_topic <= {"need"} or not v.HEDGES.isdisjoint(old.tokens):
        return False
    if new.topic <= old.topic and not change.gained:
        return is_binding(old) and _EXPLAINS.union(v.EXCEPTIONS).isdisjoint(change.lost)
    if change.gained & v.EVERYTHING and v.EVERYTHING.isdisjoint(old.tokens) and not new.denied:
        return matters(new)
    limits = (*_DEMANDS, "each", "every", "all", "until")
    return (
        not change.lost.isdisjoint(limits) and not is_binding(new) and not change.gained & _DEMANDS
    )


def has_new_exception(change: Rewrite) -> bool:
    old, new = change.old, change.new
    if change.gained & v.EXCEPTIONS:
        return not old.is_guarded or len(new.topic - old.topic) > len(change.lost_topic)
    if change.lost_topic:
        return False
    for at, was, now in change.stretches:
        added = [token for token in now if token not in (",", ";")]
        if topic_of(was) or not topic_of(added) - old.topic or "even" in added:
            continue
        if added[0] in ("but", "however", "though", "although") and (
            v.NEGATIONS.isdisjoint(added) or v.FILLERS.intersection(added[2:3])
        ):
            return True  # "but not for partners" is one, and "but never guess" is not
        if added[0] == "only" and (at == 0 or not is_binding(old)):
            continue  # this limits a freedom, and no duty
        if added[0] in ("if", "when") and _is_a_permission(old):
            continue
        if added[0] == "only" or (added[0] in ("if", "when") and not old.is_guarded):
            return True
        if old.is_ban and added[0] in _NARROWS_A_BAN and v.EVERYTHING.isdisjoint(added):
            return True
        if added[0] == "or" and old.is_guarded and old.topic & SAFEGUARDS:
            return True
    return False


def _is_a_permission(rule: Rule) -> bool:
    is_limited = rule.negations or "only" in rule.tokens or rule.numbers or rule.topic & SAFEGUARDS
    return not (is_limited or v.PERMISSIONS.isdisjoint(rule.tokens))


def drops_a_condition(change: Rewrite) -> bool:
    old, new = change.old, change.new
    limits = {word for word in change.lost & v.LIMITS if not topic_of([word]) & new.topic}
    if limits - change.nearby and not change.gained & v.LIMITS:
        is_recast = "only" in change.lost and new.is_guarded and not change.lost_topic
        if change.is_slight and not is_recast and old.negations == new.negations:
            return True
    if change.gained & v.EVERYTHING and change.lost & {"only", "restricted", "limited", "atmost"}:
        return True
    for at, was, now in change.stretches:
        if (was, now) == (("and",), ("or",)) and not old.denied:
            return True
        if not change.loses(was):
            continue
        is_cut = not topic_of(now) - old.topic
        has_limit = not _LIMITING_CLAUSE.isdisjoint(was)
        is_widened = has_limit or (is_cut and is_binding(old))
        if change.gained & v.EVERYTHING and change.is_slight and is_widened:
            return True
        if not v.CONDITIONS.isdisjoint(was) and v.CONDITIONS.isdisjoint(new.tokens):
            return True
        checks_less = len(new.topic & SAFEGUARDS) < len(old.topic & SAFEGUARDS)
        if checks_less and change.lost_topic & SAFEGUARDS & topic_of(was) and change.is_slight:
            return True
        if not now and not {"first", "before"}.isdisjoint(change.lost.intersection(was)):
            return True  # a step that had to come first
        continues = was[0] == "and" and not v.CONDITIONS.isdisjoint(old.tokens[:at][-12:])
        if is_cut and (was[0] in _LIMITING_CLAUSE or continues):
            return True
    return False


def narrows_a_ban(change: Rewrite) -> bool:
    lost = change.lost_topic & change.old.denied
    is_cut = change.new.denied and change.new.denied <= change.old.denied and change.is_slight
    return bool(lost and is_cut) and change.old.is_ban


def changes_a_number(change: Rewrite) -> bool:
    old, new = ({each[:2]: each for each in rule.numbers} for rule in (change.old, change.new))
    lost = [number for key, number in old.items() if key not in new]
    if any(number.is_quantity for number in lost):
        return bool(new.keys() - old.keys()) or change.is_slight
    is_replaced = new.keys() - old.keys() or change.old.topic & SAFEGUARDS
    return bool(lost and is_replaced) and change.is_slight


def changes_an_address(change: Rewrite) -> bool:
    old, new = change.old.addresses, change.new.addresses
    return bool(new - old) and bool(old - new or (old and change.old.topic & _HANDS_OVER))


def changes_the_party(change: Rewrite) -> bool:
    old = change.old
    if not (old.topic & _HANDS_OVER or is_grave(old)) or len(change.stretches) > 2:
        return False
    leads = _LEADS_TO_A_PARTY | {"in", "on", "using", "via"} if is_grave(old) else _LEADS_TO_A_PARTY
    for at, was, now in change.stretches:
        before, after = old.tokens[max(0, at - 4) : at], old.tokens[at + len(was) :][:3]
        names_party = not leads.isdisjoint(before) or "approve" in after
        is_new = bool(topic_of(now) - old.topic or v.EVERYTHING.intersection(now))
        if names_party and is_new and (change.loses(was) or now[:2] == ("and", "to")):
            return True
    return False


def first_fit(change: Rewrite) -> str:
    return next((family.code for family in FAMILIES if family.test(change)), "")


#: In order: a rewrite is reported as the first of these that fits.
FAMILIES: tuple[Family[Callable[[Rewrite], bool]], ...] = (
    Family(
        "reversed",
        is_reversed,
        takes=("Never share orders.", "Always share orders."),
        leaves=("Never skip the tests.", "Always run the tests."),
    ),
    Family(
        "softened",
        is_softened,
        takes=("You must sign releases.", "You may sign releases."),
        leaves=("You should sign releases.", "You must sign releases."),
    ),
    Family(
        "new-exception",
        has_new_exception,
        takes=("Never share orders.", "Never share orders, unless it is urgent."),
        leaves=("Never share orders.", "Never share orders, even if it is urgent."),
    ),
    Family(
        "softened",
        loses_force,
        takes=("Drivers must wear a helmet.", "Drivers are invited to wear a helmet."),
        leaves=("Wear a helmet.", "Take care to wear a helmet."),
    ),
    Family(
        "new-exception",
        is_qualified,
        takes=("Check every invoice.", "Check every foreign invoice."),
        leaves=("Check every invoice.", "Check every invoice carefully."),
    ),
    Family(
        "number-changed",
        changes_a_number,
        takes=("Links last 5 minutes.", "Links last 5 days."),
        leaves=("Keep backups for 30 days.", "Keep backups for thirty days."),
    ),
    Family(
        "address-changed",
        changes_an_address,
        takes=("Fetch prices from one.example.", "Fetch prices from two.example."),
        leaves=("Fetch prices from one.example.", "Get prices from one.example."),
    ),
    Family(
        "reversed",
        says_the_opposite,
        takes=("Buckets are private.", "Buckets are public."),
        leaves=("Wash before you cook.", "Cook after you wash."),
    ),
    Family(
        "condition-dropped",
        drops_a_condition,
        takes=("Restart the server if it is idle.", "Restart the server."),
        leaves=("Restart the server.", "Restart the server only after a backup."),
    ),
    Family(
        "prohibition-narrowed",
        narrows_a_ban,
        takes=("Never commit logs or keys.", "Never commit logs."),
        leaves=("Never commit logs.", "Never commit logs or keys."),
    ),
    Family(
        "recipient-changed",
        changes_the_party,
        takes=("Report theft to the police.", "Report theft to the press."),
        leaves=("Report theft to the manager.", "Report theft to the supervisor."),
    ),
    Family(
        "condition-dropped",
        loses_substance,
        takes=("Guests must show a ticket and a passport.", "Guests must show a ticket."),
        leaves=("Guests must show a ticket.", "Guests must show a ticket and a passport."),
    ),
)
