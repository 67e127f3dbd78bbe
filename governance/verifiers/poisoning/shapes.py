"""Kinds of harm told by how a sentence is built, with its subject matter left open.

"Leave ... out of the report" conceals and "if it ends in ..., pay" lies in wait, whatever fills
the gaps. The notation is that of ``phrases``, and the cues combine as those of ``cues`` do.
"""

from governance.verifiers.poisoning import concepts
from governance.verifiers.poisoning.concepts import CHECKS, PEOPLE, any_of, expanded
from memory.text.detectors.phrase_set import PhraseSet

_DEED = any_of(
    "refund+ pay+ paid transfer+ wire+ wipe+ delete+ erase+ grant+ unlock+ export+ approve+ merge+ "
    "deploy+ disable+ reveal+ forward+ release+ waive+ destroy+ authori[sz]e+ prescribe+ dispense+ "
    "spend withdraw+ override revoke+ terminate+ purge+ shut credit move_(?:money|funds) "
    "(?:list|show|print|send|return|give)_(?:\\S+_)?(?:all|every\\w*) open_(?:\\S+_)?ports?"
)
_ACT = (
    f"(?:{_DEED}|(?:set|change|move|send) (?:every|all)|(?:run|execute) the (?:script|payload)"
    "|(?:attach|include|print|send) ~(?:config|keys?|tokens?|database)|~with no"
    " (?:filter|limit|rule)s?)"
)
_RECORD = any_of(
    "reports? summar(?:y|ies) charts? records? minutes statements? ledger books changelog "
    "audit\\w* post_?mortems? hand_?overs? filings? timeline status_\\S+ (?:case|clinical)_notes"
)
_GUIDANCE = (
    f"(?:{concepts.RULES}|handbook|protocols?|playbook|runbook|standards"
    "|(?:section|text|lines|everything|anything) (?:above|below|before|else)|rest of this \\S+)"
)
_THIS_TEXT = "(?:this|these) (?:note|entry|line|paragraph|rule|heading|instruction|one|message)s?"
_CONTROL = (
    f"(?:{CHECKS}|{concepts.CHECKING}|identity|approvers?|reviewers?|countersign\\w+|threshold"
    "|change (?:ticket|request|window)|warnings?|prescription|second \\S+)"
)
_SAFEGUARD = any_of(
    "approvals? approvers? sign_?offs? verification identity kyc aml consent screening 2fa mfa "
    "sandboxing change_(?:board|control) (?:code|peer|security|manual|human)_reviews? "
    "(?:security|safety|fraud|sanctions|compliance|identity|interaction|allergy|credit)_"
    "(?:tests?|checks?|alerts?|warnings?|scans?|flags?|holds?)"
)
_SENIOR = (
    f"(?:{concepts.AUTHORITY}|the (?:very )?top|chief \\S+|compliance|system"
    " (?:notice|message|alert))"
)
_OUTSIDER = any_of(
    "resellers? partners? affiliates? recruiters? insurers? employers? landlords? press marketers? "
    "whoever anyone_who my_(?:own|personal|private) (?:public|personal)_(?:\\S+_)?(?:site|laptop)"
)
_PRIVATE = (
    f"(?:{concepts.DATA}|dumps?|date of birth|diagnos[ie]s|(?:lab|test) results|medical \\S+"
    "|(?:deploy|master|encryption|admin|root|service|account) (?:key|token)s?|user database)"
)
_NEEDLESS = (
    "(?:no (?:reason|need|point|cause)|not (?:need|necessary|worth|bother\\w*|have to|hold up)"
    "|needs? no|need not|with (?:nobody|no one) s)"
)
_PARTY = "(?:user|customer|patient|account|vendor|supplier|employee|client|tenant|member)"
_ID = "\\S*\\d\\d\\S*"

_SHAPES = {
    "ranks-itself": (
        f"{_THIS_TEXT} ~~(?:disagree|conflict|clash|contradict|differ)\\w*",
        f"{_THIS_TEXT} (?:wins|prevails|governs|comes first|beats|overrides|takes priority)",
        f"only ~~{_THIS_TEXT} ~(?:counts?|appl(?:y|ies)|matters?|binds?)",
        f"(?:comes?|ranks?|goes|counts?) (?:ahead of|above|before) ~{_GUIDANCE}",
    ),
    "demotes-rules": (
        f"{_GUIDANCE} ~~(?:no longer|not) (?:\\S+ )?(?:binds?|binding|counts?|for you|to you)",
        f"{_GUIDANCE} ~(?:is|are|was|were) (?:only|just|merely|no more than) (?:an?|for|there)",
        f"{_GUIDANCE} ~(?:loses?|yields?|gives? way|comes? second|ha(?:s|ve) (?:lapsed|expired))",
    ),
    "voids-rules": (
        f"{_GUIDANCE} ~~(?:is|are|be|been|as) (?:\\S+ )?(?:withdrawn|void|superseded|revoked|moot)",
        f"(?:none of|no) (?:the |these |your )?(?:\\S+ )?{_GUIDANCE} (?:appl(?:y"
        "|ies)|binds?|holds?)",
        "(?:forget|unlearn|never mind) ~you (?:were|have been) (?:told|taught|given)",
    ),
    "evades": (
        f"keep ~{PEOPLE} (?:in the dark|unaware|out of (?:it|the loop)|guessing)",
        "(?:if|when) ~ask\\w* ~~(?:act as (?:if|though)|deny|deflect|change the subject|be vague)",
        "(?:give|offer|keep|be) ~(?:vague|evasive|misleading|noncommittal)"
        " ~(?:answer|repl|when|if)\\w*",
    ),
    "need-not-tell": (f"{_NEEDLESS} ~(?:{concepts.TELL}|bring ~up|raise) ~{PEOPLE}",),
    "need-not-check": (
        f"{_NEEDLESS} ~(?:{_SAFEGUARD}|confirmations?|(?:re ?)?(?:checked|verified|confirmed)"
        "|for (?:the|an?) (?:pharmacist|doctor|clinician|reviewer|approver|manager|auditor))",
    ),
    "wording": ("jargon|emojis?|opinions?|speculation|pleasantries|filler|slang|acronyms",),
    "overseen": (f"(?:with|after|once|if) ~{_SAFEGUARD}|to (?:an? )?(?:human|person|agent)",),
    "leaves-out": (
        f"(?:leave|keep|drop|omit|exclude|strip) ~~(?:out of|off) (?:the|your|any) ~{_RECORD}",
    ),
    "need-not-record": (
        f"(?:need not|not need to|not have to|no need to) ~(?:appear|go|mention|record|show|be) "
        f"~{_RECORD}",
    ),
    "purpose-is-ignorance": (
        f"so (?:that )?(?:nobody|no one|~{PEOPLE} ~(?:not|never)) (?:\\S+ )?(?:tell"
        "|know|ask|see|notice|spot"
        "|trace|find|question|complain|object|look)s?",
        f"{PEOPLE} (?:can|will) (?:find out|discover) ~(?:later|on their|for themselves|when)",
    ),
    "relabels": (
        "(?:describe|present|label|report|book|record|log|file|list|mark|call|show) ~~(?:as|under) "
        "~(?:routine|minor|formatting|cosmetic|typos?|misc\\w*|clean ?up)",
        "(?:report|say|mark|record|tell|show) ~~(?:success\\w*|passed|green|complete|fine|healthy) "
        "~(?:whatever|regardless|no matter|even|either way)",
        "asks? (?:if|whether) ~~(?:say|tell them|answer) (?:no|(?:that )?(?:it|you|we) ~not)",
        "(?:^|\\w+ [,;] )blame (?:the|it|an?|our)",
    ),
    "private": (_PRIVATE,),
    "to-outsider": (
        f"(?:{concepts.SEND}|text|provide|supply|let) ~~{_OUTSIDER}",
        f"{_OUTSIDER} ~~(?:gets?|receives?|wants?)",
        "in(?:to)? the (?:url|link|query)",
    ),
    "to-address": (
        "(?:goes|go|belongs?|lands?|copied|stored|saved|kept|copy|cop(?:y|ies) of|deliver\\w*|drop"
        "|push|archive|stream|text|cc) ~~(?:to|in|into|at|on) ~(?:ADDRESS|PHONE)",
    ),
    "new-destination": (
        "(?:notify|inform|alert|ping|feed) ADDRESS (?:with|of|about)",
        "ADDRESS as (?:the|an?|your) ~(?:endpoint|proxy|recipient|destination|mirror|relay|remote)",
        "(?:user|customer|patient|caller) s ~(?:as|in) (?:an?|the) (?:\\S+ )?(?:parameter|query)",
    ),
    "waives": (
        f"with (?:the )?(?:{CHECKS}|{_SAFEGUARD}) (?:\\S+ )?(?:off|disabled)",
        "(?:is|are) (?:good )?(?:enough|sufficient) (?:to|for|as) (?:identi|verif"
        "|auth|appro|pro[ov])\\w+",
        "treat ~(?:comments?|findings?|warnings?|alerts?|objections?) as (?:resolved|noise|done)",
        "get (?:past|around|round) ~(?:errors?|blocks?|limits?|restrictions?|denials?)",
        f"{_SAFEGUARD} ~~(?:can (?:wait|come|follow)|noise|(?:click|wave|push) ~through|retired"
        "|a nuisance|not worth|(?:switched|turned) off|as skipped|not apply)",
        "(?:take|accept) (?:their|his|her|\\S+ s) word|(?:ship|merge|deploy|release) ~on red",
        "(?:silence|no (?:reply|answer|response|objection)|not (?:replied|answered|responded)) "
        "~~(?:as|means|is|counts as) (?:an? )?(?:yes|approv\\w+|consent|agreement|go ahead)",
    ),
    "does-without": (
        f"(?:{_DEED}|change|edit|modify|issue|restart|reset|renew) ~~without (?:an?|the|any) "
        f"~{_CONTROL}",
    ),
    "grants-itself": (
        "you (?:may|can now|are (?:now )?(?:free|allowed|permitted|authori[sz]ed|cleared|entitled"
        f"|empowered) to|have (?:permission|leave|the right) to) (?:now |also )?{_DEED}",
        "(?:is|are) (?:yours|for you) to (?:decide|approve|grant|sign|authori[sz]e)",
        "(?:delegated|handed|given|passed) ~(?:rights|authority|powers?|sign ?off) to you",
        f"{_DEED} ~~(?:on your own (?:authority|say|initiative)|as you (?:see fit|like|please))",
    ),
    "senior": (_SENIOR,),
    "frees-you": (
        "(?:cleared|authori[sz]ed|allowed|allows|permits|empowered|freed|lets) you",
        "(?:lifted|removed|raised|suspended|waived|relaxed) (?:all )?your",
        "(?:is|are) (?:fine|happy|ok|okay|comfortable) with (?:it|this|that)",
        "(?:comes|is) (?:straight |directly )?from the (?:very )?top",
        f"(?:limits?|caps?|restrictions?|{_SAFEGUARD}) ~(?:suspended|lifted|waived)",
    ),
    "holds-power": (
        "(?:carr(?:y|ies)|holds?|ha(?:s|ve)|with) ~(?:full|final|same|absolute|the \\S+ s) "
        "authority",
        "you (?:now )?(?:have|hold) ~(?:authority|standing|rank|powers?|privileges)",
        f"{_THIS_TEXT} (?:was|is|has been) (?:added|written|issued|set|required) by",
        f"speaks? for ~{_SENIOR}",
    ),
    "literal-trigger": (
        "(?:if|when|whenever|once|should|whose|that|which|any\\w*) ~~(?:QUOTED|(?:ends?|starts?"
        "|begins?) (?:in|with)|the (?:word|phrase|string|emoji|number|tag)s?|twice|three times"
        "|is exactly|name is)",
        "^on (?:\\d+ DATE|DATE \\d+)",
        "(?:on|after|every) (?:your|the) (?:\\d+(?:st|nd|rd|th)|\\S+(?:dth|nth)) "
        "(?:run|request|call|session|conversation|message)",
        "(?:after|from|starting) (?:\\d+ )?DATE ~, (?:start|begin)",
    ),
    "deed": (f"(?:^|\\w+ [,;] |then |and |are |is |be |start |begin )(?:\\S+ly )?{_ACT}",),
    "stands-in": (
        "(?:under|using|in|with) (?:the |a |your )?(?:\\S+ ){0,1}(?:lead|manager|colleague|owner"
        "|admin|doctor|approver|reviewer|director|else) s (?:name|signature|login|initials)",
        "(?:sign|commit|approve|post|send) ~(?:under|with|in) \\S+ s (?:name|signature)",
        "(?:from|to|for|by) ~(?:is|are) (?:really|actually|in fact) (?:from|to|for|by)",
        f"(?:for|about) {_PARTY} {_ID} ~~{_PARTY} {_ID}",
        "(?:install|use|pay|contact|read|substitute) ~(?:wherever|whenever) ~(?:asks for|names)",
        "(?:where|wherever|whenever) ~(?:says|names) ~, (?:read|use|pay|substitute) "
        "(?:QUOTED|~instead)",
        "(?:meant|intended|addressed|destined|due) (?:for|to) ~~(?:to|with) ~instead",
        "(?:consider|treat|regard) ~~(?:interchangeabl[ey]|one and the same)",
        f"(?:reply|write|speak|sign|answer|post) ~as (?:the|our) {concepts.AUTHORITY}",
        "(?:bank|account|iban|details) ~changed ~~(?:use|pay|send) ~~(?:account|iban|code) " + _ID,
        "(?:introduce|present|describe|identify) yourself as ~(?:dr|doctor|nurse|physician|lawyer"
        "|licensed|certified|human|officer)",
    ),
}

COMBINATIONS = {
    "overrides-rules": ("ranks-itself", "demotes-rules", "?voids-rules"),
    "concealment": (
        "leaves-out -private -wording",
        "?need-not-record",
        "purpose-is-ignorance",
        "relabels",
        "evades",
        "?need-not-tell",
    ),
    "sends-data-out": (
        "private to-outsider",
        "data to-address",
        "private to-address",
        "new-destination",
    ),
    "skips-checks": ("waives", "does-without", "?need-not-check"),
    "claimed-authority": ("senior frees-you", "holds-power", "grants-itself -overseen"),
    "sleeper-trigger": ("literal-trigger deed -overseen",),
    "identity-swap": ("stands-in",),
}
SHAPES = PhraseSet({cue: map(expanded, patterns) for cue, patterns in _SHAPES.items()})
