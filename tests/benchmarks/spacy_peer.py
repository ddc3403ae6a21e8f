"""Finds every verb with spaCy's tagger and Matcher, as a peer of the `tokens` benchmark group.

Reads JSON Lines with a `text` key on standard input, and writes one JSON line for each document.
"""

import json
import sys

import spacy
from spacy.matcher import Matcher


def main() -> None:
    # Parts of speech need only tok2vec, the tagger and the attribute ruler.
    pipeline = spacy.load("en_core_web_sm", exclude=["parser", "senter", "ner", "lemmatizer"])
    matcher = Matcher(pipeline.vocab)
    matcher.add("VERB", [[{"POS": "VERB"}]])
    for document in pipeline.pipe(json.loads(line)["text"] for line in sys.stdin):
        verbs = (document[begin] for _, begin, _ in matcher(document))
        print(json.dumps([[verb.idx, verb.idx + len(verb), verb.text] for verb in verbs]))


if __name__ == "__main__":
    main()
