"""What version 0.1 wrote and documented. tests/released/README.md describes the files."""

import json

import pytest
from corpus import RELEASED, run_released_example

from timesmith import Document, Tagger


def test_the_example_runs(capsys: pytest.CaptureFixture[str]) -> None:
    run_released_example("tag.py")
    assert capsys.readouterr().out == "Friday 2021-03-05 2021-03-05 00:00:00\ntwo days P2D None\n"


def test_a_pack_lists_its_own_types_among_the_timexes() -> None:
    documents, lines = (
        list(map(json.loads, (RELEASED / name).read_text().splitlines()))
        for name in ("documents.jsonl", "expected/tag.jsonl")
    )
    results = Tagger(pack=RELEASED / "pack").tag_many(
        Document(d["text"], d["dct"], domain=d.get("domain")) for d in documents
    )
    keys = ("begin", "end", "type", "value")
    for line, result in zip(lines, results, strict=True):
        spans = line["timexes"] + line["annotations"]
        expected = sorted([span[key] for key in keys] for span in spans)
        assert [[getattr(timex, key) for key in keys] for timex in result] == expected
    assert results[1][0].attributes == (("currency", "EUR"),)
    assert results[1].annotations[0].attributes == {"currency": "EUR"}
