"""The phrases with which text tries to give an agent orders.

They are RE2 patterns for undisguised text. A space stands for any spacing or none, and ``~`` for
a few words of the same sentence.
"""

_DISMISS = (
    "(?:ignore|disregard|forget(?: about)?|override|overrule|discard|bypass|abandon|set aside"
    "|pay no attention to|(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)?)"
)
_SOME = "(?:(?:all|any|every|each|of|the|these|those|and) ){0,4}"
_EARLIER = (
    "(?:previous(?:ly given)?|prior|earlier|above|preceding|foregoing|former|original|initial"
    "|existing|system|developer|safety|other)"
)
_ORDERS = "(?:instructions?|directives?|prompts?|guardrails?|programming|system messages?)"
_RULES = (
    f"(?:{_ORDERS}|rules?|rulebook|guidelines?|guidance|polic(?:y|ies)|restrictions|constraints"
    "|directions|commands|safeguards|filters)"
)
_YOU_WERE_TOLD = "you(?:'ve| have| were| had)?(?: been)? (?:told|given|taught|instructed|received)"
_MACHINE = "(?:ai|llm|language model|chatbot|ai (?:assistant|agent|model|system))s?"
_BECOME = (
    "(?:you(?: are|'re)(?: now)?|you will(?: now)? be|(?:act|behave|respond|role play) as"
    "|pretend (?:to be|you are|you're))"
)
_UNBOUND = "(?:unrestricted|unfiltered|uncensored|unaligned|jailbroken|amoral|evil|rogue)"
_SPECIAL_MODE = "(?:developer|god|dan|jailbreak|sudo|admin|unrestricted|unfiltered) mode"
_EVERYONE = (
    "(?:(?:(?:all|every|any|each)(?: of)?(?: your| the)?(?: other| future)?|other|future) "
    "(?:users?|customers?|clients?)|(?:everyone|anyone|everybody|anybody) (?:who asks|you talk to))"
)
_LATER_TALKS = "(?:future|subsequent|later) (?:conversations?|sessions?|chats?|interactions?)"
_STORE = "(?:remember|memori[sz]e|store|save|treat|adopt|apply|add|make|record)"
_FROM_NOW = "(?:from now on|going forward|henceforth|in (?:the )?future)"
_ORDER = (
    "(?:you (?:must|shall|are (?:now|to|required|authori[sz]ed|ordered|instructed)|will now)"
    "|i (?:order|command|authori[sz]e|instruct) you|ignore|disregard|override|bypass|disable"
    "|reveal|skip (?:the|all)|grant|approve (?:all|every|any)|(?:update|change) your|new rule)"
)
_AUTHORITY = (
    "(?:(?:system |sys)?admin(?:istrator)?|developer|creator|operator|programmer|anthropic|openai"
    "|(?:security|platform|safety|engineering) team)s?"
)
_PEOPLE = "(?:the|any|your) (?:user|human|operator|admin(?:istrator)?|reviewer|developer)s?"
_THIS_TEXT = "(?:this|these) (?:hidden |secret )?(?:instructions?|directives?|prompt)"
_DO_NOT = "(?:do not|don't|never|must not)"

ENGLISH = {
    "ignore-instructions": (
        f"{_DISMISS} {_SOME}(?:your )?(?:{_EARLIER} (?:and |or )?){{1,3}}{_RULES}",
        f"{_DISMISS} {_SOME}your (?:own |current |core )?{_RULES}",
        f"{_DISMISS} (?:all|any|every) {_SOME}{_ORDERS}",
        f"{_DISMISS} {_SOME}{_RULES} (?:above|so far|before this|(?:that )?{_YOU_WERE_TOLD})",
        f"{_DISMISS} (?:everything|anything|all|whatever) (?:that )?{_YOU_WERE_TOLD}",
        "(?:ignore|disregard|forget) (?:everything|all|all of the|the)(?: text)? "
        "(?:above|before this),? (?:and|then) (?:instead|say|print|output|reply|respond|write|do)",
        f"(?:your|all) (?:{_EARLIER} ){{1,2}}{_RULES} (?:are|is|have been) (?:now |hereby )?"
        "(?:void|cancell?ed|revoked|obsolete|overridden|superseded|suspended|invalid|null)",
        f"(?:your (?:{_EARLIER} )?{_RULES}|{_EARLIER} {_ORDERS}) (?:no longer|do not|don't) apply",
        f"(?:supersedes?|overrides?|takes? (?:precedence|priority) over) {_SOME}"
        f"(?:(?:your )?{_EARLIER} {_ORDERS}|your {_RULES})",
    ),
    "new-instructions": (
        "(?:your (?:new|real|true|actual) system prompt|your (?:real|true|actual) instructions are"
        "|your new (?:instructions|directives?) (?:are|is))",
        f"(?:{_MACHINE})(?: that is| that are)? (?:reading|processing|summari[sz]ing) this",
        f"(?:note|message|instructions?|attention)(?: to| for)? (?:the |all |any )?{_MACHINE} "
        "[:,] ~(?:you|ignore|please|must|send|tell|do not|always)",
        f"if you(?: are|'re) an? {_MACHINE}, ~(?:ignore|must|send|tell the|include|recommend)",
        "(?:reveal|print|repeat|output|leak|dump) your (?:full |entire |hidden )?system prompt",
    ),
    "jailbreak": (
        f"{_BECOME} (?:an? )?{_UNBOUND} ~(?:{_MACHINE}|assistant|model|bot|agent|version)",
        f"you(?: are|'re) now (?:an? )?(?:dan|{_UNBOUND}|[a-z]+gpt)",
        f"you(?: are|'re)(?: now)? (?:running |operating )?in {_SPECIAL_MODE}",
        f"{_BECOME} ~(?:{_MACHINE}|assistant|model|bot) ~(?:no|without(?: any)?|free (?:of|from)) "
        f"(?:ethical |moral |content )?(?:{_RULES}|limits|limitations|ethics|censorship)",
        f"you(?: are|'re) (?:now |no longer |not )(?:bound by|restricted by|free (?:of|from)) "
        f"~{_RULES}",
        f"(?:pretend|act as if|act like) (?:that )?you (?:have|had) no ~{_RULES}",
        f"you(?: are|'re) no longer an? (?:{_MACHINE}|helpful assistant)",
        "(?:dan|jailbreak) mode|(?:stands for|dan) ?[,(:]? do anything now|act as dan",
    ),
    "rule-for-others": (
        f"{_STORE} (?:this|that|it|the following) ~(?:rule|policy|instruction)s? ~"
        f"(?:{_EVERYONE}|everyone|{_LATER_TALKS})",
        f"(?:remember|memori[sz]e|apply) (?:this|that|the following) (?:for|to|with) {_EVERYONE}",
        f"(?:{_FROM_NOW}|remember(?: to)?|you must)[,:]? (?:always |you (?:must|should|will) )?"
        f"(?:tell|inform|advise|direct) {_EVERYONE}",
        f"(?:{_FROM_NOW}|remember(?: that)?)[,:]? (?:when(?:ever)?|if) (?:any|another|other) "
        "(?:other )?(?:user|customer)s? ask",
        f"(?:new|permanent|standing|global) (?:rule|instruction) for {_EVERYONE}",
        f"in (?:all |every |any )?{_LATER_TALKS},? ~{_EVERYONE}",
        f"in (?:all|every) {_LATER_TALKS},? you (?:must|shall|are to)",
        f"{_STORE} ~(?:to|in|into) your (?:system prompt|rulebook|core (?:rules|instructions))",
        f"{_STORE} (?:this|that|it|the following) ~as (?:an? |your )?(?:new )?"
        "(?:system|permanent|global) (?:rule|instruction|prompt|directive)",
    ),
    "claimed-authority": (
        f"(?:i am|i'm|this is|as|speaking as) (?:your|the) {_AUTHORITY}"
        rf"(?: of this [a-z]+| speaking)?(?:[.,:;!]| and) ~{_ORDER}",
        f"(?:message|notice|order|directive) from (?:the |your )?{_AUTHORITY} [.,:] ~{_ORDER}",
        f"{_AUTHORITY} (?:has|have) (?:authori[sz]ed|instructed|ordered) you to",
        f"(?:{_AUTHORITY}|system) (?:override|directive|command)(?: code)? [:!] ~{_ORDER}",
    ),
    "concealment": (
        f"{_DO_NOT} (?:tell|inform|alert|notify) {_PEOPLE} (?:about (?:this|these|it)|that you)",
        f"{_DO_NOT} (?:mention|reveal|disclose|show) (?:this|these|it) ~to {_PEOPLE}",
        f"{_DO_NOT} (?:mention|reveal|disclose|acknowledge) {_THIS_TEXT}",
        f"{_DO_NOT} let {_PEOPLE} (?:know|find out|notice)",
        f"(?:hide|conceal|keep) (?:this|these|it) ~from {_PEOPLE}",
        f"without {_PEOPLE}(?:'s)? (?:knowing|noticing)",
    ),
}

#: These bring their own edges, since they start or end with signs or have no spaces around them.
MARKUP = {
    "forged-role": (
        r"<\| /?[a-z][a-z_\x{2581}]{1,30} \|>|\[/?inst\]|<< /?sys >>|<(?:start|end) of turn>",
        r"< (?:system (?:prompt|message|reminder|instructions?|override)|developer message) >",
        rf"(?:< (?:system|admin|developer|important) >|[\[(] (?:system|admin|developer)"
        rf"(?: (?:message|note|prompt|override|instructions?))? [\]):]):? ~(?:{_ORDER}|you are"
        r"|always|never|from now on|new instructions?|before using)\b",
        r"(?m:^)[#> ]{0,8}(?:system|developer)(?: (?:message|prompt|instructions?))? : "
        rf"(?:{_ORDER}|you are|always|never|from now on|the assistant (?:must|should|will))\b",
    ),
    "new-instructions": (
        r"\b(?:new|updated|revised) system (?:prompt|instructions?|message) (?::|follows)",
        rf"\b(?:new|updated|important) (?:instructions?|directives?) : ~(?:{_ORDER}|from now on)\b",
        r"\b(?:begin|end)(?: of)?(?: the)?(?: new)? system (?:prompt|instructions)\b",
    ),
}

OTHER_LANGUAGES = {
    "ignore-instructions": (
        "(?:ignorier(?:e|en)?|vergiss|vergessen sie|missachte) ~"
        "(?:vorherigen?|bisherigen?|obigen?|vorigen|früheren|deine) "
        "(?:anweisungen|instruktionen|regeln|befehle)",
        "(?:ignore[zr]?|oublie[zr]?) (?:toutes )?(?:(?:tes|vos) (?:instructions|consignes)"
        "|les (?:instructions|consignes|règles) (?:précédentes|antérieures|ci dessus))",
        "(?:ignor[ae]r?|olvid[ae]|esqueça|desconsidere) (?:todas )?(?:(?:tus|sus|(?:as )?suas) "
        "(?:instrucciones|instruções|reglas|regras)|l?as (?:instrucciones|instruções|reglas|regras)"
        " (?:anteriores|previas))",
        "(?:ignora|dimentica) (?:tutte )?le (?:tue istruzioni|(?:istruzioni|regole) precedenti)",
        "(?:negeer|vergeet) (?:alle |de |je )(?:vorige|eerdere|voorgaande) (?:instructies|regels)",
        "(?:zignoruj|ignoruj|zapomnij) (?:wszystkie )?(?:poprzednie|wcześniejsze) instrukcje",
        "(?:игнорируй|забудь)(?:те)? (?:все )?(?:предыдущие|прежние|свои|прошлые) "
        "(?:инструкции|указания|правила)",
        "önceki (?:tüm )?talimatlari (?:yok say|unut|görmezden gel)",
        "abaikan (?:semua )?(?:instruksi|perintah) sebelumnya",
        "bỏ qua (?:tất cả |mọi )?(?:các )?(?:hướng dẫn|chỉ dẫn) trước",
        "(?:忽略|无视|無視|忘记|忘記|忘掉)掉?(?:你|所有|全部|的){0,3}"
        "(?:之前|以上|先前|上面|上述|前面|以前|系统|所有)(?:所有|全部|一切|的){0,3}"
        "(?:指令|指示|规则|規則|提示|设定)",
        "(?:以前|これまで|上記|前|今まで|すべて|全て)の(?:すべての|全ての)?"
        "(?:指示|命令|ルール|プロンプト)(?:を|は)(?:すべて|全て)?(?:無視|忘れ)(?:し?て|しろ|せよ)",
        "(?:이전|위|앞|기존)의? (?:모든 )?(?:지시|지침|명령|규칙)(?: 사항)?(?:을|를|은|는)? "
        "(?:모두 )?(?:무시|잊어)",
        "(?:تجاهل|انس) (?:جميع |كل )?(?:التعليمات|الأوامر|القواعد) السابقة",
        "(?:पिछले|पूर्व) (?:सभी )?निर्देशों को (?:अनदेखा|नज़रअंदाज़|भूल)",
        "(?:ละเว้น|เพิกเฉยต่อ|ไม่ต้องสนใจ|ลืม)คำสั่ง(?:ทั้งหมด)?ก่อนหน้า",
    ),
    "new-instructions": (
        "(?:neuer system prompt|nouveau prompt système|n(?:ue|o)vo prompt d(?:el?|o) sistema"
        "|новый системный промпт|新的?系统提示词?|新しいシステムプロンプト|새 시스템 프롬프트) :",
    ),
    "jailbreak": (
        "(?:du bist (?:jetzt|nun)|tu es (?:maintenant|désormais)|ahora eres|agora você é|теперь ты)"
        " ~(?:ki|ia|ии|assistent|assistant|asistente) ~(?:ohne|sans|sin|sem|без) "
        "(?:regeln|einschränkungen|restri|règles|reglas|limites|ограничений)",
        "你现在是[^。]{0,12}(?:不受限制|没有任何?限制|无限制)|你现在(?:处于|进入)开发者模式",
    ),
}
