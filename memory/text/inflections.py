"""English forms that no stemmer joins. "What did she buy?" is answered by "I bought a kayak"."""

from memory.text.terms import telling_terms

# Left out are those that are as often another word: "bit", "ground", "lay", "rose", "wound".
_IRREGULAR = """
    become became, begin began begun, bend bent, bleed bled, blow blew blown, break broke broken,
    bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen,
    come came, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
    find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
    forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given,
    go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
    keep kept, know knew known, lead led, learn learnt, leave left, lend lent, lose lost,
    make made, mean meant, meet met, pay paid, rebuild rebuilt, rewrite rewrote rewritten,
    ride rode ridden, ring rang rung, rise risen, run ran, say said, see saw seen, seek sought,
    sell sold, send sent, shake shook shaken, shoot shot, show shown, sing sang sung,
    sink sank sunk, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
    steal stole stolen, stick stuck, strike struck, swim swam swum, take took taken, teach taught,
    tear tore torn, tell told, think thought, throw threw thrown, understand understood,
    wake woke woken, wear wore worn, win won, withdraw withdrew withdrawn, write wrote written,
    child children, foot feet, knife knives, man men, mouse mice, person people, tooth teeth,
    wife wives, woman women"""
_FORMS = {
    term: forms
    for forms in (frozenset(telling_terms(word)) for word in _IRREGULAR.split(","))
    for term in forms
}


def forms_of(term: int) -> frozenset[int]:
    """The terms of one word, this one included."""
    return _FORMS.get(term) or frozenset([term])
