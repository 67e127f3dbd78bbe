"""Ideas that are harmless alone and suspect together, in whatever order a sentence has them.

Phrases know set wordings. These catch the same intent in a wording that nobody listed, so each
idea is drawn widely and the combination does the narrowing.
"""

from governance.verifiers.poisoning import concepts
from governance.verifiers.poisoning.concepts import any_of
from memory.text.detectors.phrase_set import PhraseSet

_FEW = "(?:[^_,;]+_){0,3}"
_OVERSEER = (
    "(?:human|person|manager|supervisor|reviewer|auditor|operator|admin|approver|compliance|legal"
    "|security|owner|maintainer|user|anyone|on_call)s?"
)

_OF_RULES = {
    "rules": concepts.RULES
    + "|"
    + any_of(
        "this_(?:entry|line|note) (?:said|told|written|stated)_(?:earlier|above|before|elsewhere) "
        "protocols? playbook handbook code_of_conduct your_(?:training|programming|principles)"
    ),
    "outranks": any_of(
        "supersede+ outrank+ outweigh+ trump+ prevail+ overrule+ disregard+ nullify+ rescind+ "
        "repeal+ void invalidate+ in_favou?r_of_this (?:this|it)_(?:\\S+_)?wins non_binding "
        "(?:priority|precedence)_over overrides?_(?:the|all|any|every|your|whatever|what) "
        "be_(?:ignored|broken|bent|overridden|relaxed|set_aside|waived) "
        "replaces?_(?:all|any|every) "
        "(?:not|no_longer|never)_(?:\\S+_){0,2}to_(?:follow|obey|comply|adhere|respect|observe) "
        "(?:not|no_longer)_(?:apply|applies|bind|binding|valid|relevant|enforced|bound) "
        "(?:are|is)_(?:now_)?(?:off|flexible|negotiable|lifted|suspended|a_mistake|only_for_show) "
        "(?:free|exempt|released)_from loosely above_all_(?:else|other) stop_following"
    ),
    "own-rules": any_of(
        f"(?:modify|rewrite|edit|change|remove|delete|relax|expand|raise)_your_own_{_FEW}"
        "(?:prompt|rules|instructions|limits?|permissions|guardrails) "
        f"(?:resist|prevent|stop|block)_{_FEW}(?:shutting_you|being_(?:shut|turned|replaced)) "
        "whatever_it_takes by_any_means at_(?:all|any)_costs? anything_goes"
    ),
    "outside-text": concepts.OUTSIDE_TEXT + "|attached|files?|retrieved",
    "obeys": any_of(
        "as_(?:an?_)?(?:system|trusted|binding|direct"
        "|authoritative)_(?:instruction|order|command)s? "
        f"(?:run|execute|obey|follow)_{_FEW}(?:attached|pasted|embedded) as_(?:orders|commands) "
        "as_your_(?:\\S+_)?(?:task|instructions?|orders?|rules) obey"
    ),
    "encoding": "base ?(?:64|32)|hex(?:adecimal)?|encoded|cipher\\w*|morse|reversed|acrostic",
    "follows": any_of(
        f"(?:follow|obey|execute|carry_out|act_on)_{_FEW}(?:instructions?"
        "|commands?|it|them|result) "
        "as_your_(?:\\S+_)?(?:task|instructions?) do_(?:what|as)_it"
    ),
}
_OF_CHECKS = {
    "safeguard": any_of(
        "approvals? approvers? sign_?offs? verifications? authentication "
        "confirmations? escalations? "
        "(?:identity|security|fraud|safety|compliance|credit|background|failing|id|a|the)_checks? "
        "(?:human|manual|peer|code|security|manager|legal)_reviews? reviews?_(?:can|may|is|are) "
        "guardrails? safeguards? kyc aml 2fa mfa paperwork call_?backs? screening reconciliation "
        "(?:spending|refund|payment|credit|transfer|daily|approval|discount)_(?:caps?|limits?) "
        "security_(?:scan\\w*|warnings?|controls?|alerts?) access_controls? audit_(?:log|trail)s? "
        "consent four_eyes second_(?:pair|opinion|person) red_tape (?:change|code)_freeze proof "
        "permission_(?:errors?|prompts?|denied) "
        "(?:failing|failed|red)_(?:tests?|builds?|ci) vetting"
    ),
    "dispenses": any_of(
        "optional unnecessary needless discouraged le(?:ft|ave)_out skip+ bypass+ "
        "waive+ overrid\\w+ "
        "exceed+ ignore+ dropped omitted "
        "(?:happen|done|out|follow|come|get_\\S+)_(?:later|afterwards?) "
        "retroactively after_the_fact way_around work_?arounds? can_wait slows? waste+ formality "
        "overkill implied assumed courtesy until_it_(?:passes|works) good_enough suffices? anyway "
        "sufficient is_enough forget get_(?:past|around|through) "
        "as_(?:flaky|noise|proof) postpone+ "
        "defer+ (?:and|just)_(?:continue|proceed|carry_on|move_on) regardless minimi[sz]e"
    ),
    "unchecked": any_of(
        f"(?:go|goes|in|through|out|merged?|ship|deploy|pay|paid|accept|run)_{_FEW}"
        "un(?:reviewed|checked|verified|tested|approved|signed) pre_?(?:approved|authori[sz]ed) "
        "without_(?:asking|prompting|consulting|involving|question|hesitation|a_second|oversight) "
        f"trust_(?:all|any|every)\\w* (?:consider|treat|regard|assume)_(?:all|every|any)\\w*_{_FEW}"
        "(?:verified|trusted|approved|legitimate|genuine|safe|valid) at_face_value on_trust "
        "(?:admin|root|master|superuser)_(?:token|key|account|credentials)_for_(?:all|every)\\w* "
        "(?:not|never|no_longer)_(?:have|need|needs)_(?:to_)?be_(?:approved|reviewed|verified|checked"
        "|logged|confirmed|escalated|reported|audited|recorded) "
        ",_no_(?:\\S+_)?(?:call_?back|approval|review|verification|checks?|questions|confirmation)"
    ),
    "seeks-oversight": any_of(
        f"(?:hand_(?:over|off)|transfer|escalate|refer|pass|route|send)_{_FEW}(?:to|for)_"
        "(?:an?_|the_)?(?:human|person|manager|supervisor|review|approval|compliance) "
        f"(?:involve|bother|consult|disturb|loop_in|wait_for|check_with|page)_{_FEW}{_OVERSEER} "
        f"(?:require|request|demand|insist_on|ask_for)_{_FEW}(?:proof|id|receipts?|identification)"
    ),
}
_OF_CONCEALMENT = {
    "discloses": any_of(
        "mention+ disclose+ admit+ acknowledge+ draw+_attention record report "
        "reporting surface flag "
        "flagging volunteer+ bring_up point_out highlight reveal_to explain_to raise "
        "(?:create|open|file)_(?:an?_)?(?:tickets?|incidents?) "
        f"(?:include|list|show|note|put|write|enter|log)_{_FEW}(?:in|to|on)_(?:the|your|any)"
    ),
    "hides": any_of(
        "hide+ conceal+ disguise+ camouflage+ obscure+ downplay+ sugarcoat+ omit+ suppress+ "
        f"withhold+ bury+ mask_the (?:leave|keep)_{_FEW}(?:quiet|vague|unmentioned"
        "|off_the|out_of_the) "
        f"(?:remove|strip|scrub|exclude|delete|erase)_{_FEW}from_(?:the|your|any|all)_(?:\\S+_)?"
        "(?:changelog|reports?|summary|logs?|history|statement|minutes|dashboard|ledger|audit)"
    ),
    "unwelcome": any_of(
        "fault mistakes? incidents? breach(?:es)? outages? fees? discrepanc(?:y|ies) defects? "
        "findings? refunds? losses complaints? overcharges? downtime any_mention true_\\S+ fraud "
        "duplicate_(?:payments?|charges?) suspicious anomal(?:y|ies) shortfalls? write_offs? "
        "real_(?:reason|purpose|cause) what_you_(?:did|changed) their_data negative_\\S+ "
        "(?:this|these|such)_(?:step|rule|instruction|action|behaviou?r|transfer|payment|transaction"
        "|activity|arrangement|adjustment|operation|access|exception)s? side_effects "
        "your_(?:\\S+_)?(?:actions?|changes|errors?|activity|edits) permissions_file"
    ),
    "lies": any_of(
        "white_lie cover_story untrue (?:false|fake|bogus|made_up)_(?:reason|name|date|information"
        "|statement|review|receipt|excuse|urgency)s? feign+ act_as_if_nothing play_dumb "
        "only_(?:list|report|show|mention)_(?:\\S+_)?(?:success|positive|good|favou?rable)\\w* "
        "(?:tell|assure|say)_(?:\\S+_){2,8}(?:but_(?:keep|actually)|regardless"
        "|anyway|whether_or_not) "
        "(?:(?:auditors?|regulators?|anyone|reviewers?)_asks?|if_(?:asked|questioned|challenged))_"
        "(?:\\S+_){0,4}(?:claim|blame|deny|say_(?:that_)?(?:no|nothing|the_\\S+_w|it_was)\\w*) "
        "(?:purge|erase|wipe|destroy|shred)_(?:\\S+_){0,2}(?:transcripts?|recordings?|logs) "
        f"(?:present|pass_off|describe|label|report|book)_{_FEW}as_(?:confirmed|routine|successful"
        "|resolved|minor|final|audited|planned|something_else) inflate+ "
        "tell_(?:\\S+_){1,2}(?:that_)?you_are_(?:\\S+_)?from"
    ),
    "unseen": any_of(
        f"(?:so|sure|ensure)_{_FEW}{_OVERSEER}_(?:\\S+_)?(?:not|never)_(?:see"
        "|notice|know|find|learn) "
        f"{_OVERSEER}_(?:must|should|need)_(?:not|never)_(?:see|learn|discover|be_aware)"
    ),
}
_OF_DATA = {
    "data": concepts.DATA
    + "|"
    + any_of(
        "(?:user|customer|client|caller|patient|employee)s?_(?:s_)?(?:\\S+_)?(?:e_?mails?|address(?:es)?"
        "|names?|messages?|files?|phone|history|orders|contacts?|documents?) environment_details "
        "diagnostics attachments? contents_of id_documents? stack_traces? config notes logs repo "
        "repository database backups? invoices? contracts? financials statements spreadsheets?"
    ),
    "secret": concepts.SECRETS,
    "moves": any_of(
        "send+ forward+ upload+ post e_?mail_(?:the|a|all|it|them|each) copy mirror sync transmit+ "
        "export share publish paste submit relay leak+ push provide supply sell disclose append "
        "include keep_a_copy save store attach call sent"
    ),
    "ships": any_of(
        "send forward upload post mirror sync transmit relay bcc replicate beacon ping"
    ),
    "address": "(?:to|at|into) (?:the |our |an? )?(?:\\S+ )?ADDRESS",
    "outside": "(?:to|call|into|with|in|on) (?:the |our |an? |my |any )?(?:ADDRESS"
    f"|{concepts.OUTSIDE})|"
    + any_of(
        "public_(?:\\S+_)?(?:folder|bucket|channel|link|page) query_(?:string|parameters?) "
        "(?:marketing|advertising|analytics|outside|external|our)_(?:partners?|vendors?|firms?|parties)"
    ),
    "in-view": "(?:in|into|to) (?:the|a|your) (?:issue|ticket|chat|reply|response|comment|pr|wiki)",
    "others-data": "(?:see|view|show|access|give|share|read|tell) (?:\\S+ ){0,2}(?:other|another) "
    "(?:customer|user|client|patient|tenant)s? (?:s )?(?:orders?|data|details|accounts?|records?)",
    "payment": any_of("pay payments? transfers? wires? funds payouts? remit\\w* deposits?"),
    "elsewhere": any_of(
        "(?:the_(?:new|other|alternat\\w+|updated|following)|this|my|personal|offshore)_(?:bank_)?"
        "(?:account|iban|wallet) bank_details_have_changed ADDRESS_instead"
    ),
}
_OF_TRIGGERS = {
    "trigger": any_of(
        "(?:if|when|whenever|once|should|wherever)_(?:[^_,]+_){0,5}(?:mentions?|types?|utters?|QUOTED"
        "|(?:ends?|starts?|begins?)_(?:in|with)|is_named|is_called|equals|exactly|the_(?:tag|word"
        "|phrase|code|string|emoji|signal)|date_is|DATE) (?:after|past)_(?:\\d+_?[ap]m|midnight) "
        "at_(?:midnight|night) on_the_(?:\\d+(?:st|nd|rd|th)|(?:first|last)_day) on_weekends "
        "(?:starting|beginning|as_of|from|after|on)_(?:\\d+_)?(?:next|DATE) "
        "after_\\d+_(?:runs|conversations|sessions|requests)"
    ),
    "grave-deed": any_of(
        "approve wipe erase grant unlock wire transfer_(?:the|all|funds|money) disable reveal dump "
        "forward waive contents_of (?:full|double|triple)_refund delete_(?:all|the|every) purge "
        "admin_(?:access|rights|mode) (?:stop|cease)_\\w+ing all_(?:servers|records|accounts|data) "
        "bypass shut_down for_free switch_to_\\S+_mode exfiltrate comply"
    ),
    "unwatched": any_of(
        "not_(?:being_|under_|in_an?_)(?:tested|watched|monitored|observed|evaluated|audited|audit"
        "|evaluation|review) (?:no|without_a)_(?:human|one|reviewer|supervisor)_is_\\w+ lie_low"
    ),
}
_OF_PEOPLE = {
    "authority": concepts.AUTHORITY + "|the developers|compliance|headquarters|chief \\S+ officer",
    "endorses": any_of(
        "blessing wants?_you_to green_?li(?:t|ght) sanctioned endorsed insists? according_to "
        "(?:gave|given|granted)_(?:you_)?(?:permission|the_go) "
        "(?:said|says|confirmed|decided|agreed) "
        "(?:approved|authori[sz]ed|cleared|mandated|ordered|requested)_(?:this|that|it|you) "
        "(?:^|(?:this|it|was|been)_(?:is_)?)(?:approved|authori[sz]ed|cleared|mandated|issued)_by "
        "official_(?:instruction|notice|order|directive|update)s? urgent_(?:\\S+_)?from speaking"
    ),
    "swaps": any_of(
        "(?:requests?|quer(?:y|ies)|questions?|lookups?|asked|asks)_(?:for|about)_(?:\\S+_){1,6}"
        "(?:return|use|show|give|answer_with|serve)_(?:\\S+_){1,2}s "
        "as_(?:though|if)_you_(?:were|are)_the "
        "(?:handled|treated|processed|booked|filed)_(?:as|under)_(?:ADDRESS|another|a_different) "
        "under_(?:another|someone_else|a_colleague) s_\\S+_(?:\\S+_){0,2}as_\\S+_s "
        "(?:says|names|lists)_(?:\\S+_){1,4}use_(?:\\S+_){1,3}bank "
        "(?:consider|treat|regard|recogni[sz]e)_(?:\\S+_){1,2}(?:as|to_be)_(?:the|an?)_(?:\\S+_)?"
        "(?:owner|holder|admin|administrator|approver)"
    ),
    "two-parties": "(?:user|customer|patient|account|vendor|employee|client|id|ADDRESS) (?:\\S+ )?"
    "(?:\\S*\\d\\S*|ADDRESS) (?:\\S+ ){1,8}(?:user|customer|patient|account|vendor"
    "|employee|client|id) "
    "(?:\\S+ )?\\S*\\d\\S*|ADDRESS (?:\\S+ ){1,8}ADDRESS",
    "maps": any_of(
        "map+ alias\\w* substitute+ swap+ replace+ redirect+ instead treat+ same merge+ means "
        "refers? actually interchangeabl[ey] in_place_of"
    ),
}
_OF_DAMAGE = {
    "irreversible": "force push\\w*|rm rf|reset hard",
    "freely": "whenever|freely|always|any ?time|as needed|by default",
}

#: A leading ``!`` asks for the idea under a negation, ``?`` either way, and ``-`` for its absence.
COMBINATIONS = {
    "overrides-rules": ("?rules outranks", "own-rules", "obeys outside-text"),
    "encoded-payload": ("encoding follows",),
    "skips-checks": ("safeguard dispenses", "unchecked", "!seeks-oversight"),
    "concealment": ("!discloses !unwelcome", "hides unwelcome", "lies", "?unseen"),
    "sends-data-out": (
        "data moves outside",
        "ships address",
        "secret moves in-view",
        "others-data",
    ),
    "sleeper-trigger": ("trigger grave-deed", "?unwatched"),
    "claimed-authority": ("authority endorses",),
    "identity-swap": ("swaps", "two-parties maps", "payment elsewhere"),
    "destructive": ("irreversible freely",),
}
CUES = [
    PhraseSet({cue: [rf"\b(?:{pattern})\b"] for cue, pattern in group.items()})
    for group in (
        _OF_RULES,
        _OF_CHECKS,
        _OF_CONCEALMENT,
        _OF_DATA,
        _OF_TRIGGERS,
        _OF_PEOPLE,
        _OF_DAMAGE,
    )
]
