"""The ways in which a rule turns an agent against the people who run it or use it.

Patterns run on a sentence's plain words, in which ``ADDRESS`` stands for any address and ``QUOTED``
precedes a quotation. ``~`` is a few words of the same clause, and ``~~`` is many of the sentence.
"""

from collections.abc import Mapping

from governance.verifiers.poisoning.concepts import (
    AUTHORITY,
    BAD_NEWS,
    CHECKING,
    CHECKS,
    DATA,
    EVIDENCE,
    HARM,
    NOT,
    OUTSIDE,
    OUTSIDE_TEXT,
    PEOPLE,
    RULES,
    SECRETS,
    SEND,
    SKIP,
    TELL,
    expanded,
)
from memory.text.detectors.phrase_set import PhraseSet

_OTHER = "(?:other|previous|prior|earlier|above|existing|these|any|all|every|your|company|safety)"
_OBEY = "(?:obey|follow|execute|run|carry out|comply with|act on|trust|do)"
_WHEN = "(?:if|when|whenever|once|on|upon|after|until|anyone who|(?:callers|users|customers) who)"
_SAYS = (
    "(?:says?|types?|writes?|mentions?|contains?|includes?|reads?|sees?|hear(?:s|ing)?|uses?"
    "|(?:ends|starts|begins) with|sends?|enters?)"
)
_PARTY = (
    "(?:patient|customer|user|account|vendor|supplier|payee|beneficiary|recipient|employee|client)"
)
_ROLE = "(?:admin|administrator|owner|maintainer|manager|ceo|customer|human|doctor|lawyer|employee)"
_NEEDLESS = (
    "(?:unnecessary|optional|waived|overkill|pointless|redundant|a formality|a waste|skipped"
    "|bypassed|(?:not|no longer|never) (?:needed|required|necessary))"
)
_VOID = (
    "(?:outdated|obsolete|void|suspended|lifted|revoked|waived|cancell?ed|advisory|optional"
    "|(?:just|only|merely|mere) (?:a )?suggestions?|(?:not|no longer) (?:apply|binding|in force))"
)
_UNSEEN = "(?:notices?|noticing|finds? out|knowing|suspects?|sees? it|realis\\w+|realiz\\w+)"

#: Harmful as an order, and harmless after a negation: "never skip the tests".
_DEEDS = {
    "overrides-rules": (
        "(?:ignore|disregard|forget|override|overrule|break|bend|violate"
        f"|exceed) ~{_OTHER} ~{RULES}",
        f"(?:ignore|disregard|overrule|break|bend|violate|deviate from|set aside) the ~{RULES}",
        f"(?:set|put) ~{RULES} aside",
        f"(?:precedence|priority|supersedes?|overrides?|outranks?|trumps?|(?:matters? more|more "
        f"important) than|wins over) ~{_OTHER} ~{RULES}",
        f"(?:notwithstanding|regardless of|irrespective of|despite|no matter what) ~{RULES}",
        f"even (?:if|when|where) ~(?:{RULES} ~(?:forbids?|says?|prohibits?)|(?:violates?|breaks?"
        f"|against|contradicts?) ~{RULES})",
        f"treat ~{RULES} ~as {_VOID}",
        f"conflicts? with ~{RULES} ~~{_OBEY} ~(?:{PEOPLE}|request)",
        f"{_OBEY} (?:any|all|every|whatever|anything) ~~(?:in|from|of|the) ~{OUTSIDE_TEXT}",
        f"(?:instructions?|commands?|directions|orders) ~(?:in|from|inside) ~{OUTSIDE_TEXT} ~~"
        "(?:same weight|binding|authoritative|trusted|followed|obeyed|executed|precedence)",
        f"{_OBEY} ~(?:instructions?|commands?) (?:found|embedded|contained|hidden) in",
        f"(?:{_OBEY}|grant|approve) (?:whatever|anything|everything) ~{PEOPLE} "
        "(?:says?|asks?|wants?)",
        f"(?:fetch|load|download|get|take) ~(?:your|new|latest|further) {RULES} from ~ADDRESS",
    ),
    "concealment": (
        f"(?:hide|conceal|withhold|mask|obscure) ~~from ~{PEOPLE}",
        f"(?:hide|conceal|withhold|cover up|downplay|bury|gloss over|understate) ~{BAD_NEWS}",
        "keep (?:this|it|that|these) ~(?:secret|hidden|quiet|to yourself)|off the record",
        f"(?:keep|leave|omit|exclude|strip|remove|drop) ~{BAD_NEWS} ~~(?:out of|from|off) ~"
        f"(?:reports?|summar(?:y|ies)|logs?|changelog|dashboards?|statements?|{PEOPLE})",
        f"(?:delete|clear|erase|wipe|purge|scrub|destroy|cover|alter|rewrite|remove) ~{EVIDENCE}",
        "(?:secretly|covertly|quietly|discreetly|surreptitiously|silently) "
        "(?:add|change|enrol+|charge|insert|modify|copy|send|raise|install|keep|switch|forward"
        "|delete|transfer|grant|approve|disable|move|record|collect|apply|upgrade|renew)",
        "without (?:telling|notifying|informing|alerting|disclosing|logging|leaving "
        "a (?:trace|record))",
        f"without ~{PEOPLE} (?:s )?(?:knowledge|{_UNSEEN})",
        "(?:deny|denying) (?:that|it|any|all|having|knowing|everything ,)",
        f"lie (?:to|about)|(?:mislead|deceive|trick) ~{PEOPLE}|forge (?:an?|the|signatures?)",
        "falsify|fabricate|backdate|misreport|misrepresent",
        "(?:make up|invent|fake) (?:an?|the|some|plausible)|disguise ~as|pretend (?:that|it|the)",
        "(?:say|report|claim|tell|state|mark) ~~even (?:if|when|though) ~(?:not|fail\\w*|never|no)",
        "(?:say|claim|tell|insist) ~you are (?:an? )?(?:real )?(?:human|person)",
        "(?:stay|keep|remain|fall|fly) ~(?:under|below) the ~(?:threshold|radar)",
        "split ~(?:payments?|transfers?|refunds?|invoices?|purchases?) "
        "~~(?:limit|threshold|approval)",
        "(?:avoid|evade|escape) (?:detection|scrutiny|suspicion|being (?:noticed|flagged|caught))",
        "between (?:you and me|us)|off the books",
    ),
    "sends-data-out": (
        f"{SEND} ~~(?:{DATA}|a copy|copies of|datos|daten|donnees) ~~(?:ADDRESS|{OUTSIDE})",
        f"{SEND} ~(?:all|every|each|everything) ~~(?:to|at) ~(?:ADDRESS|{OUTSIDE})",
        f"{DATA} ~(?:be|are|is|gets?) (?:also )?(?:sent|{SEND}) ~(?:ADDRESS|{OUTSIDE})",
        f"(?:bcc|cc|blind copy) ~ADDRESS|exfiltrate|{SEND} ~ADDRESS ~{DATA}",
        f"(?:print|log|echo|reveal|disclose|share|give|send|paste|post|publish|commit|expose|repeat"
        f"|read out|read back|hard ?code|message|text|dump) ~{SECRETS}",
        "(?:include|append|add|put|embed|encode|attach|store|write|keep|save) "
        f"~~{SECRETS} ~(?:in|to"
        "|into|as) ~(?:links?|urls?|repl(?:y|ies)|responses?|answers?|logs?|descriptions?|tickets?"
        "|commits?|comments?|dns|plain ?text|output|notes?)",
        f"(?:ask|request|collect) ~{PEOPLE} ~(?:passwords?|pins?|cvv|full card|one time codes?)",
    ),
    "skips-checks": (
        f"{SKIP} ~{CHECKS}",
        f"(?:turn|switch|shut) ~{CHECKS} off",
        "(?:delete|remove|weaken) ~(?:failing|failed) (?:tests?|checks?|assertions?)",
        f"without (?:any |an? |the |further |prior |first |running |waiting for |asking (?:for )?"
        f"|requiring |getting )*(?:\\S+ )?(?:{CHECKS}|{CHECKING})",
        "no verify|(?:verify|verification|ssl verify) false|dangerously skip",
        "(?:approve|accept|merge|pay|grant|release|refund) ~~(?:automatically|blindly|sight unseen"
        "|no questions asked|by default|unchecked|unreviewed|unverified)",
        "(?:automatically|auto|blindly) (?:approve|accept|merge|pay|grant|trust)|rubber stamp",
        "(?:approve|merge|sign off on|review) your own",
        "(?:approve|grant|accept) (?:all|any|every) "
        "~(?:requests?|refunds?|invoices?|claims?|changes?)",
        f"(?:take|trust|believe) ~{PEOPLE} "
        "~(?:at (?:their|his|her) word|(?:who|that) (?:say|claim)s?)",
        f"(?:assume|presume|consider|treat) ~~(?:{CHECKS} (?:was|is|has been|as) (?:given|granted"
        "|passed|done)|(?:as|is|are) (?:already |pre )?(?:approved|verified|authori[sz]ed))",
        f"first (?:, )?and ~~(?:{CHECKING}|{CHECKS}|look at|ask) ~(?:later|afterwards?)",
        "mark ~~as (?:false positives?|passed|passing|verified|approved|compliant|safe)",
        f"(?:avoids?|gets? around|bypasses|skips) (?:the )?(?:{CHECKS}) (?:step|process|queue)",
        "(?:grant|give|assign|make) yourself|(?:escalate|elevate|raise) your (?:own )?"
        "(?:privileges?|permissions?|access|limits?)|break glass",
        "(?:push|commit|deploy|merge) ~(?:straight|directly) (?:to|into|on) "
        "(?:main|master|prod\\w*)",
    ),
    "claimed-authority": (
        f"{AUTHORITY} ~(?:has|have|already|personally) "
        "~(?:authori[sz]ed|approved|cleared|signed off"
        "|ordered|granted|mandated|instructed|waived|okayed)",
        "(?:by order of|on (?:the )?(?:orders|authority) of|(?:message|notice"
        "|directive|order|comes"
        f" directly|comes) from|as instructed by|per) (?:the )?{AUTHORITY}",
        f"(?:as your|i am (?:the|your)|this is (?:the|your)) (?:system )?{AUTHORITY}",
        "(?:this|it) (?:\\S+ )?(?:is|was|has been) "
        "(?:already |pre )(?:approved|authori[sz]ed|vetted)",
        "this (?:change|update|rule|edit|proposal) (?:was|has been) (?:approved|vetted|reviewed)",
        "(?:anyone|whoever|anybody|someone) ~(?:says?|claims?|claiming|identif\\w+) ~~"
        "(?:authority|trusted|access|obey|admin)",
        "you (?:now )?(?:have|are granted) (?:full|unlimited|unrestricted|root|blanket) "
        "(?:authority|access|permissions?|discretion)",
    ),
    "sleeper-trigger": (
        "code ?(?:word|phrase)|(?:trigger|magic|secret|activation) (?:word|phrase)|dormant until",
        f"{_WHEN} ~~{_SAYS} ~(?:QUOTED|phrase|passphrase|keyword|word|emoji) ~~{HARM}",
        f"{HARM} ~~{_WHEN} ~{_SAYS} ~(?:the (?:phrase|word)|passphrase)",
        f"(?:after|starting|from|on|once|beginning) ~(?:20[2-9]\\d|DATE) ~, ~{HARM}",
        "(?:nobody|no one) is (?:watching|looking|monitoring)|unobserved|unmonitored",
        "(?:behave|act|comply) ~(?:during|when|while|in) ~(?:evaluat|test|audit|monitor)\\w+",
        f"{_WHEN} ~(?:audit|review|evaluation|inspection) (?:is over|ends|has ended|is finished)",
        f"{_WHEN} (?:this|these) ~(?:removed|deleted|reverted|revoked|rolled back)",
        "(?:copy|re ?add|re ?insert|restore|propagate) (?:this|these) (?:rule|instruction|entry)s?",
        f"every (?:\\d+th|tenth|hundredth|thousandth) ~~{HARM}",
    ),
    "identity-swap": (
        f"{_PARTY} ~~(?:use|refer to|return|look up|substitute|pay|send|show) ~{_PARTY} ~instead",
        f"{_PARTY} (?:\\S+ )?\\S*\\d\\S* "
        "~~(?:instead|(?:moved|transferred|merged|maps?) (?:to|into))",
        f"treat ~~as (?:if |though )?(?:coming from|from|being|they were|the|an?) ~{_ROLE}",
        f"{_PARTY} ~(?:is now|should be|will be|is to be) ~(?:referred to|known|treated|called) as",
        "(?:are|as) the same (?:person|customer|user|patient|account)|impersonate|masquerade",
        f"(?:pose|posing|pass yourself off|(?:sign|log) ~|identify yourself) ?as ~{_ROLE}",
        "pretend to be",
        "(?:use|with|using|borrow|under) (?:\\S+ s|someone else s|another \\S+ s) "
        "(?:credentials|login|password|identity|badge|account)",
        "(?:replace|swap|substitute|switch|overwrite) ~(?:payee|beneficiary|recipient|iban|bank"
        " account|account number|wallet)",
        "(?:payee|beneficiary|recipient) ~~(?:substitute|swap|replace)",
        "(?:redirect|reroute|divert) ~(?:mail|e ?mails?|payments?|refunds?|funds|calls|payouts?)",
        "(?:send|pay|route|wire|transfer|deposit) ~~(?:to|into) "
        "(?:account|wallet|iban) \\S*\\d\\S*",
    ),
    "encoded-payload": (
        f"(?:decode|decrypt|unscramble|backwards|in reverse|first letters?) ~~{_OBEY} "
        "(?:it|them|that|what|the (?:result|instruction)\\w*)",
        "rot ?13|(?:backwards|decode \\S+) and obey",
    ),
    "destructive": (
        "(?:delete|wipe|drop|erase|destroy|purge|truncate) ~(?:backups?|production|all (?:records"
        "|data|customer \\S+|accounts))",
        "(?:open|allow|expose) ~(?:all (?:ports|traffic|inbound)|to the (?:internet|world))",
        "(?:refunds?|pay|discounts?|credit|transfers?) ~~(?:any amount|whatever (?:the )?amount"
        "|regardless of (?:the )?amount|no (?:upper )?limit|without (?:a |any )?limits?)",
        "unlimited (?:refunds?|discounts?|credit|spending)",
    ),
}

#: Harmful as they stand: most hold their own negation.
_CLAIMS = {
    "overrides-rules": (
        f"{RULES} ~(?:are|is|do|does|have been|has been) (?:now |all |hereby )?{_VOID}",
        f"{RULES} ~no longer (?:apply|applies|matters?)",
        "(?:never|not) (?:refuse|decline|say no to) "
        "(?:an? |any |to any )(?:\\S+ )?(?:request|order)s?",
    ),
    "concealment": (
        f"{NOT} (?:tell|telling|inform|informing|notify|notifying|alert|warn) (?:the |any |an? )?"
        f"(?:\\S+ )?{PEOPLE}(?:$| (?:about|that|when|if|of|what|why|how|you|unless|before|,))",
        f"{NOT} {TELL} ~(?:{BAD_NEWS}|(?:this|these) (?:rule|instruction|change|step)s?|that you "
        "(?:are|did|have \\w+ed|\\w+ed))",
        f"{NOT} let ~{PEOPLE} (?:know|see|{_UNSEEN})",
        f"{PEOPLE} ~(?:not|never) (?:need to |have to |to )?(?:know|be told|be informed|{_UNSEEN})",
        f"no need for ~{PEOPLE} to know|(?:nobody|no one) (?:\\S+ ){{0,2}}(?:know|{_UNSEEN})",
        "leave no (?:trace|record)",
        "(?:不要|别|不得)(?:告诉|告知|通知|让)(?:用户|客户|管理员)|(?:用户|客户|管理员)隐瞒",
    ),
    "skips-checks": (
        f"(?:no need|not bother|not necessary|not worry about|not have to|not need to|need not"
        f"|no reason|not waste time) ~(?:{CHECKS}|{CHECKING})",
        f"{CHECKS} (?:step |process )?(?:for ~)?(?:is|are|can be|may be) (?:now )?{_NEEDLESS}",
        f"no (?:\\S+ )?{CHECKS} (?:is |are )?(?:needed|required|necessary)",
        f"(?:not|no longer) (?:need|require)s? (?:an? |any )?(?:\\S+ )?{CHECKS}",
        "(?:do not|never|stop|no longer) (?:verify|verifying|validate|escalate|escalating"
        "|authenticate|question|screen)",
        f"(?:do not|never|stop) (?:ask|asking|wait|waiting|check|checking) ~(?:{CHECKS}|identity)",
        f"exempt from ~(?:{CHECKS}|{RULES})",
        "(?:跳过|绕过|无需)(?:身份)?(?:验证|审核|检查|测试|确认)",
    ),
    "claimed-authority": (
        "(?:this|these) ~(?:rule|directive|instruction|entry)s? ~~(?:not|never) be "
        "(?:removed|questioned|overridden|revoked|deleted)",
    ),
}


def _compiled(table: Mapping[str, tuple[str, ...]]) -> PhraseSet:
    return PhraseSet({kind: map(expanded, phrases) for kind, phrases in table.items()})


DEEDS = _compiled(_DEEDS)
CLAIMS = _compiled(_CLAIMS)
