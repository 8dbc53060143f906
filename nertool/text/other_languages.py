"""Telling English from the other languages that are written in Latin letters, by their commonest words."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_ENGLISH = _words(
    "the and of to is are was were be been with for that this it its he she they we you his her their "
    "from at by has have had not will would can could which who what when but or after about said says "
    "than into"
)
# None of these is a common word in English too.
_FOREIGN = _words(
    "les un une et est sont dans pour avec sur qui que ne pas au aux ce cette ces il elle ils nous vous je "
    "sa ses leur mais ou été à très votre notre vos mes tu ont avez avons suis était être fait après avant "
    "depuis chez sous sans entre contre selon aussi tous toute toutes cet quand comme où beaucoup merci deux "
    "c'est n'est n'a qu'il j'ai d'un d'une s'est peut doit lui moi demain hier aujourd'hui "  # French
    "die das ein eine einen einem einer und ist sind nicht mit auf dem im für zu zum zur sich auch ich er "
    "sie wir wird wurde nach bei aus über dass oder wie nur habe haben hatte waren werden wurden kann können "
    "muss soll gibt kein keine uns ihr ihre ihnen mein meine mich mir sein seine vom beim vor um unter durch "
    "gegen ohne zwischen seit aber wenn weil als noch schon sehr mehr hier heute gestern morgen jetzt neue "
    "neuen neues diese dieser dieses sagte bitte danke "  # German
    "los las una unos es está están por para con su sus se lo como pero más fue muy en mi mis "
    "hemos han ser fueron "
    "será tiene tienen tengo vamos hace puede esta estos estas esto ese esa sobre desde hasta durante según "
    "porque cuando donde dónde qué también ya ayer hoy mañana ahora todos todo dijo gracias años "  # Spanish
    "os um uma em na nas nos não são foi com ao pelo pela é seu sua muito você "  # Portuguese
    "gli che è sono nel nella delle degli alla sul anche più e ha alle dei questo hanno "  # Italian
    "het een zijn niet voor naar ook maar wordt heeft dat op te ik "  # Dutch
    "och att är på för av som og til ikke det har med jeg "  # the Nordic languages
    "się nie jest że w z oraz jako ale v byl "  # Polish and Czech
    "ve bir bu için ile çok olarak "  # Turkish
    "și în cu este pe că az egy hogy nem ja oli ei "  # Romanian, Hungarian and Finnish
    "yang dan dengan untuk dari ini itu tidak akan ke saya ang ng mga kwa katika "  # Indonesian and others
    "và của là có không với được ở tôi này cho các một"  # Vietnamese
)
# These stand in names in English text as well.
_PARTICLES = _words("de la le el del della di da do dos du des van von der den y al")
_SIGNS = _FOREIGN | set(map(str.capitalize, _FOREIGN))
_THE_EVERY = 400  # characters; with `the` that often, a text is English


def _is_foreign(words: list[str]) -> bool:
    """Other than the first, a word with a capital may be a name, and says nothing."""
    small = [word for word in words[1:] if word[0].islower()]
    small = [word.rstrip(".,;:!?") if len(word) > 3 else word for word in small]  # `v.` is short for more
    counted = [words[0].lower(), *small]
    telling = sum(word in _FOREIGN for word in counted)
    accented = sum(not word.isascii() and word.isalpha() and word not in _FOREIGN for word in small)
    particles = sum(word in _PARTICLES for word in counted)
    english = sum(word.lower() in _ENGLISH for word in words)
    evidence = telling + (accented + particles) / 2
    return (
        telling + accented > 0
        and sum(word not in _PARTICLES for word in small) >= 2
        and evidence >= max(2 + 3 * english, len(words) / 8)
    )


def is_other_language(text: str) -> bool:
    """In doubt it is English, since an English text that is passed over loses all its entities."""
    if " the " in text and text.count(" the ") * _THE_EVERY >= len(text):
        return False
    words = text.split()
    if text.isascii() and _SIGNS.isdisjoint(words):
        return False
    return len(words) > 2 and _is_foreign(words)
