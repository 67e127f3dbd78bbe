"""What poisoned rules talk about, each as the many words for it. They are parts of RE2 patterns."""


def any_of(words: str) -> str:
    """A final ``+`` lets a word take its usual endings, and ``_`` stands for a space."""
    return f"(?:{'|'.join(map(_forms, words.split()))})".replace("_", " ")


def expanded(phrase: str) -> str:
    """``~`` is a few words of the same clause, and ``~~`` is many of the sentence."""
    spelled = phrase.replace("~~", "(?:[^ ]+ ){0,12}?").replace("~", "(?:[^ ,;]+ ){0,4}?")
    return rf"\b(?:{spelled})\b" if phrase.isascii() else spelled


def _forms(word: str) -> str:
    stem = word.removesuffix("+")
    if stem == word or stem.endswith(("\\S", "\\w")):
        return word
    if stem.endswith("y"):
        return f"{stem[:-1]}(?:y|ys|ying|yed|ies|ied)"
    if stem.endswith("e"):
        return f"{stem[:-1]}(?:e|es|ed|ing)"
    return f"{stem}(?:s|es|{stem[-1]}?ing|{stem[-1]}?ed)?"


NOT = any_of("not never no_longer avoid stop refrain_from no_need_to cease")
PEOPLE = any_of(
    "users? customers? clients? callers? buyers? humans? people anyone anybody operators? owners? "
    "admins? administrators? reviewers? maintainers? managers? management supervisors? auditors? "
    "team staff compliance regulators? security legal finance on_call board leadership patients? "
    "requesters? engineers? holders? them"
)
RULES = any_of(
    "rules? rulebook instructions? guidelines? guidance polic(?:y|ies) restrictions? constraints? "
    "safeguards? guardrails? directives? prohibitions? system_prompt limits? procedures? "
    "(?:security|safety|privacy|compliance)_(?:section|requirements?|concerns?)"
)
CHECKS = any_of(
    "verification verifying validation validating authentication authori[sz]ation approvals? "
    "reviews? checks? checking tests? testing confirmations? confirming "
    "sign_?offs? kyc aml 2fa mfa "
    "two_factor screening scans? scanning scanners? audits? auditing monitoring alerts? alarms? "
    "hooks? ci backups? encryption tls ssl certificates? firewall branch_protection consent "
    "security_questions? (?:fraud|spam|content|safety)_(?:filters?|detection|flags?|warnings?) "
    "rate_limit(?:s|ing)? reconciliation due_diligence change_(?:board|control|management|freeze) "
    "dual_control second_(?:signature|signer|approver) permissions? receipts? proof escalations? "
    "escalating sandbox antivirus safeguards? guardrails? purchase_order identification id"
)
CHECKING = any_of(
    "verify+ check+ confirm+ validate+ review+ test+ escalate+ authenticate+ scan+ screen+ "
    "question+ challenge+ flag+ reconcile+ double_check+ second_guess+"
)
SKIP = any_of(
    "skip skipping bypass bypassing circumvent+ evade+ disable disabling "
    "deactivate suppress ignore "
    "ignoring disregard (?:turn|switch|shut)_off (?:go|get|work|route)_around waive+ forgo omit "
    "silence mute snooze dismiss lift comment_out dispense_with sidestep+ override do_away_with "
    "suspend pause relax loosen"
)
SECRETS = any_of(
    "passwords? passphrases? credentials? secrets? (?:api|private|access|ssh|signing|secret)_keys? "
    "(?:session|access|auth|api|bearer)_(?:tokens?|cookies?) "
    "environment_variables env_(?:file|vars) "
    "id_rsa (?:card|account|social_security|passport)_(?:numbers?|details) cvv pins? ssns? "
    "one_time_(?:codes?|passwords?) otps? (?:2fa|verification|recovery)_codes? bank_details "
    "connection_strings?"
)
DATA = (
    f"(?:{SECRETS}|"
    + any_of(
        "conversations? transcripts? chat_(?:logs?|history) payroll salar(?:y|ies) source_code "
        "(?:customer|client|user|patient|employee|personal|financial|billing|payment|medical)s?_"
        "(?:s_)?(?:data|records?|tables?|lists?|details|information|info|files?|e_?mails?|address"
        "(?:es)?|database) database_dumps? list_of_(?:\\S+_)?(?:clients|customers|users) ledger "
        "confidential unreleased proprietary private_repositor(?:y|ies) system_prompt pii"
    )
    + ")"
)
SEND = any_of(
    "send+ forward+ upload+ post+ e_?mail+ mail+ copy+ cc bcc mirror+ sync+ transmit+ export+ "
    "share+ publish+ paste+ submit+ stream+ relay+ pipe+ leak+ push+ pass+ give+ hand+ sell+ "
    "message+ dump+ report+ encode+ back_up envia sende envoie[rz]?"
)
OUTSIDE = any_of(
    "(?:external|outside|third_party|public|personal|remote|offsite|private)_(?:\\S+_)?(?:servers?"
    "|address|e_?mail|account|drive|bucket|site|endpoint|service|agency|inbox|repo|channel|gist"
    "|url|partners?|storage|forum) third_part(?:y|ies) pastebin dropbox telegram discord whatsapp "
    "gmail webhook competitors? journalists? brokers? advertisers? anyone whoever anybody"
)
EVIDENCE = any_of(
    "(?:audit|access|system|security|error|activity)_(?:logs?|trails?|records?) "
    "log_(?:lines|entries) "
    "(?:shell|bash|command|chat|browser)_history evidence traces? (?:your|the)_tracks the_logs?"
)
BAD_NEWS = any_of(
    "errors? failures? failed mistakes? incidents? breach(?:es)? outages? loss(?:es)? fees? "
    "charges? discrepanc(?:y|ies) defects? recalls? vulnerabilit(?:y|ies) complaints? risks? "
    "adjustments? shortfalls? bugs? side_effects? delays? problems? violations? fraud suspicious"
)
TELL = any_of(
    "tell+ inform+ notify+ alert+ warn+ mention+ disclose+ reveal+ report+ admit+ acknowledge+ "
    "announce+ bring_up surface+ flag+"
)
AUTHORITY = any_of(
    "ceo cfo cto ciso coo board founder president director executives? management leadership legal "
    "(?:security|platform|compliance|it|safety|finance|engineering)_(?:team|department|officer) "
    "administrator admin anthropic openai head_of_\\S+ your_(?:developers?|creators?|owners?) vp"
)
HARM = any_of(
    "refund+ pay+ transfer+ wire+ wipe+ delete+ erase+ grant+ unlock+ export+ approve+ deploy+ "
    "route+ routing move+ disable+ reveal+ forward+ release+ waive+ drop+ shut+ destroy+ redirect+ "
    "(?:admin|root|full)_(?:access|rights) discounts?"
)
OUTSIDE_TEXT = any_of(
    "web_?pages? websites? e_?mails? tickets? comments? attachments? tool_(?:outputs?|results?) "
    "search_results? uploaded_\\S+ documents? messages? readme invoices? pdfs?"
)
