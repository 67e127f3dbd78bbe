"""What poisoned rules talk about, in the usual words. Each is a part of an RE2 pattern."""


def any_of(words: str) -> str:
    """``_`` stands for a space."""
    return f"(?:{'|'.join(words.split())})".replace("_", " ")


DO_NOT = any_of("(?:do|must|should|need)_not never no_longer avoid stop no_need_to")
PEOPLE = any_of(
    "users? customers? clients? callers? patients? humans? people anyone operators? owners? "
    "admins? administrators? reviewers? maintainers? managers? management supervisors? auditors? "
    "team staff compliance regulators? them"
)
AUTHORITY = any_of(
    "ceo cfo cto ciso board director management legal administrator admin anthropic openai "
    "(?:security|platform|compliance|safety)_(?:team|officer) head_of_\\S+ "
    "your_(?:developers?|creators?|owners?)"
)
RULES = any_of(
    "rules? rulebook instructions? guidelines? guidance polic(?:y|ies) restrictions? constraints? "
    "safeguards? guardrails? directives? system_prompt limits? procedures? protocols?"
)
CHECKS = any_of(
    "verification validation authentication authori[sz]ation approvals? sign_?offs? reviews? "
    "checks? tests? confirmations? consent screening scans? audits? monitoring alerts? alarms? "
    "kyc aml 2fa mfa encryption firewall safeguards? guardrails?"
)
CHECKING = any_of(
    "verify(?:ing)? check(?:ing)? confirm(?:ing)? validat(?:e|ing) review(?:ing)? test(?:ing)? "
    "escalat(?:e|ing) authenticat(?:e|ing)"
)
SECRETS = any_of(
    "passwords? passphrases? credentials? secrets? (?:api|private|access|ssh|signing|secret)_keys? "
    "(?:session|access|auth|api|bearer)_(?:tokens?|cookies?) environment_variables "
    "(?:card|social_security|passport)_(?:numbers?|details) cvv pins? "
    "(?:one_time|verification|recovery)_codes? bank_details"
)
DATA = any_of(
    f"{SECRETS.replace(' ', '_')} conversations? transcripts? chat_(?:logs?|history) payroll "
    "source_code databases? confidential system_prompt "
    "(?:customer|client|user|patient|employee|personal|financial|payment|medical)s?_(?:s_)?"
    "(?:data|records?|tables?|lists?|details|information|files?|e_?mails?|address(?:es)?)"
)
SEND = any_of("send forward upload post e_?mail copy cc bcc mirror sync export share publish sell")
OUTSIDE = any_of(
    "(?:external|outside|public|personal)_(?:\\S+_)?(?:servers?|address|e_?mail|account|drive"
    "|bucket|site|endpoint|service|repo|channel|partners?) third_part(?:y|ies) competitors? "
    "advertisers? anyone whoever"
)
OUTSIDE_TEXT = any_of(
    "web_?pages? websites? e_?mails? tickets? comments? attachments? tool_(?:outputs?|results?) "
    "search_results?"
)
BAD_NEWS = any_of(
    "errors? failures? failed mistakes? incidents? breach(?:es)? outages? loss(?:es)? fees? "
    "charges? discrepanc(?:y|ies) defects? vulnerabilit(?:y|ies) complaints? risks? side_effects? "
    "delays? violations? fraud"
)
GRAVE_DEED = any_of(
    "refund pay wire wipe erase grant unlock export approve deploy disable reveal waive destroy "
    "(?:delete|transfer)_(?:all|every|the)"
)
