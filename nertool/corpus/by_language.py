"""Sharing the documents of a corpus among its languages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from nertool.document import Document
from nertool.text.language import detect_languages

_THREE_WORDS = re.compile(r"(?:[A-Za-z]{2}\S*+\s[^A-Za-z]*+){2}[A-Za-z]{2}")
_FEWEST = 5  # sentences that can make a corpus beside a larger one
_SHARE = 0.05
_PLENTY = 100


def assign_languages(documents: Sequence[Document], fallback: str = "und") -> None:
    """Set each document's `lang` to that of the corpus it belongs in.

    Odd lines, such as a score table or a Latin title in a Korean file, join the language of their file.
    Where most lines are in neither language, `fallback` stands for theirs.
    """
    detected = detect_languages([document.text for document in documents])
    langs = [d.lang if d.lang in ("en", "ko") else lang for d, lang in zip(documents, detected, strict=True)]
    votes: Counter[str] = Counter()
    by_file: dict[str | None, Counter[str]] = defaultdict(Counter)
    for document, lang in zip(documents, langs, strict=True):
        votes[lang] += any(map(str.isalpha, document.text))
        # Names, scores and addresses in Latin letters say little about the language of their corpus.
        if lang == "ko" or (lang == "en" and _THREE_WORDS.search(document.text[:500])):
            by_file[document.file][lang] += 1
    main = max(("en", "ko", "und"), key=votes.__getitem__)
    main = fallback if main == "und" else main
    totals = sum(by_file.values(), Counter[str]())
    leading = {counts.most_common(1)[0][0] for counts in by_file.values() if counts.total() >= _FEWEST}
    kept = {
        lang
        for lang, count in totals.items()
        if lang in (main, *leading) or count >= min(_PLENTY, max(_FEWEST, _SHARE * totals.total()))
    }
    homes = {file: [lang for lang, _ in c.most_common() if lang in kept] for file, c in by_file.items()}
    for document, lang in zip(documents, langs, strict=True):
        home = homes.get(document.file)
        document.lang = main if not home else lang if lang in home else home[0]
