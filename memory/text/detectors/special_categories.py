"""Finds statements about one person's health, beliefs, origin, sexuality or convictions.

A rule about such topics, as in "if a customer is pregnant", is about nobody and passes.
"""

import re

from memory.text.spans import Span

_CATEGORIES = {
    "health": "diabet(?:es|ic)|cancer|hiv|aids|depress(?:ion|ed)|anxiety|bipolar|schizophreni[ac]"
    "|epilep(?:sy|tic)|asthma(?:tic)?|autis(?:m|tic)|adhd|ptsd|dementia|alzheimer|parkinson|pregnant"
    "|pregnancy|miscarriage|abortion|disability|wheelchair|deaf|allerg(?:y|ic|ies)|chemo(?:therapy)?"
    "|dialysis|insulin|antidepressants|rehab|alcoholic|addiction|therapy|surgery|medication|hepatitis"
    "|disease|disorder|illness|syndrome|diagnos(?:ed|is) (?:with|of)|heart condition|sclerosis",
    "religion": "muslim|christian|catholic|protestant|jewish|hindu|buddhist|sikh|mormon|atheist"
    "|jehovah|islam|judaism|mosque|synagogue|church",
    "sexuality": "gay|lesbian|bisexual|homosexual|asexual|queer|transgender|non-?binary",
    "ethnicity": "african[- ]american|hispanic|latin[oa]|asian|arab|roma|kurdish|indigenous"
    "|native american|ethnicity|refugee|asylum|undocumented immigrant",
    "politics": "democrats?|republicans?|socialist|communist|tory"
    "|(?:labour|green|conservative) party"
    "|vote[sd] (?:for )?(?:labour|conservative|green)|union member|trade union"
    "|member of (?:a|the) union",
    "convictions": "convicted|criminal record|arrested|in prison|on parole|on probation|felon",
}
_TERM = re.compile(
    rf"\b(?:{'|'.join(f'(?P<{name}>{terms})' for name, terms in _CATEGORIES.items())})\b",
    re.IGNORECASE,
)
_ROLE = "(?:customer|user|client|patient|employee|caller|colleague|member)"
_NOT_A_NAME = (
    "(?:It|This|That|There|The|An?|If|When|What|Who|Which|We|You|They|No|Nobody|Anyone|Someone"
    "|Everyone|Each|Never|Always|Do|Use|Our)"
)
_PERSON = (
    rf"(?:(?i:s?he|his|her|i|my|(?:this|^\W{{0,3}}the) {_ROLE}|^\W{{0,3}}{_ROLE}"
    rf"|{_ROLE} #?[\w-]*\d+)"
    rf"|(?!{_NOT_A_NAME}\b)[A-ZÀ-Þ][a-zß-ÿ]{{1,30}}|[\w.]{{1,40}}@[\w.-]{{1,40}})"
)
_SAYS_OF = (
    r"(?:['\u2019][sm]|,? (?:who )?(?:also |recently |now )?(?:is|am|was|has|had|suffers|takes|uses"
    r"|needs|got|attends|goes|identifies|converted|belongs|supports|practi[sc]es|underwent|lives"
    r"|came out|votes|voted|receives|struggles))"
)
_ABOUT_SOMEONE = re.compile(rf"(?:^|\b){_PERSON}{_SAYS_OF} (?:[\w'-]+ ){{0,4}}\Z", re.MULTILINE)
_SUPPOSED = re.compile(r"\b(?:if|when|whether|unless)\b[^,.]*\Z", re.IGNORECASE)
_REACH = 100


def find(text: str) -> list[Span]:
    """From the person to the telling word, labelled with the category."""
    found: list[Span] = []
    for term in _TERM.finditer(text):
        earliest = max(term.start() - _REACH, found[-1].end if found else 0)
        person = _ABOUT_SOMEONE.search(text, earliest, term.start())
        if person and not _SUPPOSED.search(text, earliest, person.start()):
            found.append(Span(person.start(), term.end(), term.lastgroup or ""))
    return found
