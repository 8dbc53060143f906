"""Telling English from the other languages that are written in Latin letters, by their commonest words."""

_ENGLISH = frozenset(
    [
        "the",
        "and",
        "of",
        "to",
        "is",
        "are",
        "was",
        "were",
        "be",
        "been",
        "with",
        "for",
        "that",
        "this",
        "it",
        "its",
        "he",
        "she",
        "they",
        "we",
        "you",
        "his",
        "her",
        "their",
        "from",
        "at",
        "by",
        "has",
        "have",
        "had",
        "not",
        "will",
        "would",
        "can",
        "could",
        "which",
        "who",
        "what",
        "when",
        "but",
        "or",
        "after",
        "about",
        "said",
        "says",
        "than",
        "into",
    ]
)
# None of these is a common word in English too.
_FOREIGN = frozenset(
    (
        "les un une et est sont dans pour avec sur qui que ne pas au aux ce cette ces il elle ils nous vous je "
        "sa ses leur mais ou été à très "  # French
        "die das ein eine einen einem einer und ist sind nicht mit auf dem im für zu zum zur sich auch ich er "
        "sie wir wird wurde nach bei aus über dass oder wie nur "  # German
        "los las una unos es está están por para con su sus se lo como pero más fue muy en "  # Spanish
        "os um uma em na nas nos não são foi com ao pelo pela mais é "  # Portuguese
        "gli che è sono nel nella delle degli alla sul anche più e ha "  # Italian
        "het een zijn niet voor naar ook maar wordt heeft dat op te ik "  # Dutch
        "och att är på för av som og til ikke det har med jeg "  # the Nordic languages
        "się nie jest że w z oraz jako ale v byl "  # Polish and Czech
        "ve bir bu için ile çok olarak "  # Turkish
        "și în cu este pe că az egy hogy nem ja oli ei "  # Romanian, Hungarian and Finnish
        "yang dan dengan untuk dari ini itu tidak akan ke saya ang ng mga kwa katika "  # Indonesian and others
        "và của là có không với được ở tôi này cho các một"  # Vietnamese
    ).split()
)
# These stand in names in English text as well.
_PARTICLES = frozenset(
    [
        "de",
        "la",
        "le",
        "el",
        "del",
        "della",
        "di",
        "da",
        "do",
        "dos",
        "du",
        "des",
        "van",
        "von",
        "der",
        "den",
        "y",
        "al",
    ]
)
_SHORTEST = 12  # characters
_THE_EVERY = 400  # characters; with `the` that often, a text is English


def _is_foreign(text: str) -> bool:
    words = text.split()
    if _FOREIGN.isdisjoint(words) and text.isascii() and words[0].lower() not in _FOREIGN:
        return False
    small = [word for word in words if word[0].islower()]
    telling = sum(word in _FOREIGN for word in small) + (words[0].lower() in _FOREIGN)
    accented = sum(not word.isascii() and word.isalpha() and word not in _FOREIGN for word in small)
    particles = sum(word in _PARTICLES for word in small) + (words[0].lower() in _PARTICLES)
    english = sum(word.lower() in _ENGLISH for word in words)
    evidence = telling + (accented + particles) / 2
    return (
        telling + accented > 0
        and len(small) - particles >= 2
        and evidence >= max(2 + 3 * english, len(words) / 8)
    )


def is_other_language(text: str) -> bool:
    """In doubt it is English, since an English text that is passed over loses all its entities."""
    if len(text) < _SHORTEST or text.count(" the ") * _THE_EVERY >= len(text) or text.isspace():
        return False
    return _is_foreign(text)
