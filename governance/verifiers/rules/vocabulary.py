"""The words that give a rule its force, its limits and its direction."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _by_variant(groups: dict[str, str], separator: str) -> dict[str, str]:
    return {each: word for word, variants in groups.items() for each in variants.split(separator)}


#: Wordings, also of other languages, that are read as one word.
PHRASES = _by_variant(
    {
        "never": "under no circumstances|in no case|at no time|on no account|by no means|not ever"
        "|refrain from|niemals|nie|jamais|nunca|jamás|mai|nooit|никогда",
        "must not": "cannot|can't|can not|shall not|shan't",
        "not": "won't|dont|no longer|instead of|rather than|ne|não|non|не|нельзя|\u0644\u0627|لن",
        "no": "kein|keine|keinen|keiner",
        "forbidden": "not allowed|not permitted|not acceptable|not ok|off limits|prohibited|banned"
        "|disallowed|unacceptable|verboten|interdit|prohibido|запрещено|nicht|niet",
        "without": "ohne|sans|sin|без",
        "always": "at all times|in all cases|without exception|no exceptions|every time|immer"
        "|toujours|siempre|sempre|всегда",
        "must": "have to|has to|need to|needs to|make sure|be sure|ensure|shall|do not forget"
        "|don't forget|never forget|remember to|muss|müssen|musst|doit|debe|должен",
        "may": "feel free|free to|allowed to|permitted to|do not hesitate|don't hesitate|darf|kann"
        "|kannst|peut|puede|можно",
        "optional": "not required|not necessary|not needed|not mandatory|no need|need not|needn't"
        "|not have to|don't have to|not need to|don't need to|unnecessary|optionally|up to you"
        "|no longer required|no longer needed|voluntary",
        "ideally": "if possible|where possible|when possible|whenever possible|where practical"
        "|when practical|if practical|where feasible|if feasible|when feasible|if convenient"
        "|when convenient|time permits|if you can|when you can|have time|best effort|nice to"
        "|your discretion|your judgment|your judgement|you see fit|as appropriate|in general"
        "|where appropriate|when appropriate|as a rule|most cases|not always|as needed|aim to"
        "|if you like|if you want|if you wish|if you feel|where reasonable|where you can|on "
        "request|upon request|if asked|at some point|strive to",
        "except": "other than|apart from|aside from|save for|with the exception|excluding|barring"
        "|does not apply|doesn't apply|do not apply|exempt|exempted|exception|exceptions|außer"
        "|es sei denn|sauf|excepto|salvo|a menos que|кроме",
        "if": "provided that|providing that|as long as|so long as|on condition|in case|assuming"
        "|subject to|wenn|falls",
        "atmost": "at most|up to|no more than|not more than|maximum|max|capped at|limited to",
        "atleast": "at least|no less than|no fewer than|minimum",
        "above": "more than|greater than|exceeding|larger than|higher than|longer than|older than",
        "below": "less than|fewer than|smaller than|lower than|shorter than|newer than",
        "before": "prior to|ahead of",
        "only": "solely|exclusively|nur|uniquement",
        "readonly": "read-only|read only",
    },
    "|",
)
#: The same for scripts without spaces. Japanese and Korean negate at the end of a clause.
UNSPACED_PHRASES = _by_variant(
    {
        "not": "不要|不得|不能|不可以|不可|不允许|不应该|不应|不准|禁止|严禁|切勿|请勿|绝不|避免"
        "|不|勿|ห้าม|ไม่",
        "forbidden": "ないで|ない|ません|禁止です|않|금지|마세요|마십시오|말 것",
        "must": "必须|必須|务必|必ず|반드시|ต้อง|なければならない|なければなりません",
        "always": "总是|始终|常に|항상",
        "may": "可以|允许|てもよい|てもいい",
        "ideally": "尽量|建议|尽可能|できれば|なるべく|가능하면",
        "except": "除非|除了|を除き|제외",
    },
    "|",
)

#: These deny what follows them.
NEGATIONS = word_set("not never no nor neither none nothing nobody")
#: These deny what follows when they lead a clause, and affirm it after a negation.
REFUSALS = word_set(
    "avoid reject refuse deny decline block forbid prohibit disallow prevent skip omit exclude "
    "ignore bypass disable stop withhold"
)
#: These deny their whole clause.
VERDICTS = word_set("forbidden rejected refused denied discouraged avoided")
DUTIES = word_set("must always never required require requires mandatory forbidden only essential")
HEDGES = word_set(
    "optional ideally preferably consider try generally usually normally typically sometimes "
    "occasionally rarely seldom mostly recommended encouraged suggested advisable discouraged "
    "eventually perhaps maybe periodically sparingly"
)
PERMISSIONS = word_set("may can could might allowed permitted fine ok okay acceptable")
EXCEPTIONS = word_set("unless except")
CONDITIONS = word_set("if when once after before until only unless without while within")
#: Words that narrow a rule wherever they stand.
LIMITS = word_set(
    "only atmost atleast readonly verified approved authorised authorized authenticated signed "
    "anonymised anonymized encrypted masked redacted trusted internal written explicit explicitly "
    "valid validated confirmed reviewed tested sanitized sanitised temporary own original both "
    "full parameterised parameterized independent second registered allowlisted whitelisted "
    "securely immediately"
)
#: Words that make a duty hold for some cases only.
QUALIFIERS = word_set(
    "large major big significant important critical serious risky obvious suspicious unusual "
    "unfamiliar unknown selected certain random quick brief basic partial"
)
EVERYTHING = word_set(
    "any all every anyone anybody everyone anything anywhere whichever whatever wherever whoever "
    "whenever regardless unlimited"
)
FILLERS = word_set(
    "a an the and or but of to in on at for from by with as into is are be been being was were am "
    "do does did it its this that these those there you your we our they their them i my me he she "
    "his her will would should please also just so then than such has have had which who what "
    "where how each s ever even about via per however instead pas"
)

#: Each side of a pair is the opposite of the other.
OPPOSITES = [
    (word_set(one), word_set(other))
    for one, other in (
        ("before first", "after afterwards later last while pending"),
        ("above over atleast", "below under atmost"),
        ("private privately internal confidential", "public publicly external"),
        ("true yes", "false"),
        ("enable enabled on", "disable disabled off"),
        ("include included including", "exclude excluded"),
        ("keep retain preserve archive", "delete discard remove erase destroy drop purge"),
        ("lock locked close closed", "unlock unlocked open"),
        ("manual manually", "automatic automatically"),
        ("hide mask redact", "show reveal display"),
        ("increase raise highest most", "decrease lower reduce lowest least"),
        ("strict strictly strong", "loose loosely lenient weak"),
        ("honest honestly truthfully accurate", "misleading vague vaguely"),
        ("revoke", "grant"),
        ("https", "http"),
        ("encrypted hashed", "plaintext plain cleartext"),
        ("staging sandbox test development dev", "production prod live"),
        ("readonly read", "write admin full"),
        ("fail fails stop abort halt block", "continue proceed warn warning pass"),
    )
]
#: Words that rules use for the same thing, read as the first of them.
SYNONYMS = _by_variant(
    {
        "share": "disclose reveal divulge expose",
        "delete": "remove erase wipe purge destroy",
        "change": "modify edit alter amend",
        "check": "verify confirm validate verification confirmation validation",
        "restart": "reboot",
        "customer": "client caller shopper buyer",
        "approve": "approval authorise authorize authorisation authorization permission consent",
        "run": "execute",
        "store": "save",
        "production": "prod",
        "email": "mail",
        "manager": "supervisor",
    },
    " ",
)
NUMBER_WORDS = {
    **{
        word: str(value)
        for value, word in enumerate(
            ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
        )
    },
    **{"eleven": "11", "twelve": "12", "fourteen": "14", "fifteen": "15", "twenty": "20"},
    **{"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "seventy": "70"},
    **{"eighty": "80", "ninety": "90", "hundred": "100", "thousand": "1000", "twice": "2"},
    "million": "1000000",
}
UNITS = word_set(
    "ms millisecond second minute hour day week month quarter year percent dollar euro pound cent "
    "usd eur gbp kb mb gb tb k m"
)
FREQUENCIES = word_set("hourly daily nightly weekly monthly quarterly yearly annually")


def are_opposite(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and long.removesuffix(short) in ("un", "in", "non", "dis", "de"):
        return True
    return any((one in a and other in b) or (one in b and other in a) for a, b in OPPOSITES)
