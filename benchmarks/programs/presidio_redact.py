"""Mask the `text` of JSONL records with Presidio's default recognisers, over `en_core_web_lg`."""

import json
import sys
from importlib import import_module

import tldextract

import_module("benchmarks.programs.plain_spacy")

from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine  # noqa: E402

_BATCH_TEXTS = 64


def main() -> None:
    # Its e-mail recogniser would otherwise download the list of domain endings.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    texts = [json.loads(line)["text"] for line in sys.stdin]
    findings = BatchAnalyzerEngine(AnalyzerEngine()).analyze_iterator(texts, "en", batch_size=_BATCH_TEXTS)
    for text, found in zip(texts, findings, strict=True):
        masked = list(text)  # Presidio's own anonymiser shifts the text where findings overlap
        for each in found:
            masked[each.start : each.end] = "*" * (each.end - each.start)
        print(json.dumps({"text": "".join(masked)}))


if __name__ == "__main__":
    main()
