import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from corpus import DEAL_TEXT, DEALS_PACK, SAMPLES

import timesmith


def strip_installation_path(report: Any) -> Any:
    """An installed package has a copy of the built-in rules, and names that in its locations."""
    return json.loads(
        re.sub(r'(?<="place": ")[^"]*/(?=stdlib/|languages/)', "", json.dumps(report))
    )


def test_check_lists_diagnostics(command: Callable[..., Any], own_pack: Path) -> None:
    assert [d for d in timesmith.check(own_pack) if d["severity"] == "error"] == []
    (own_pack / "more.rules").write_text('RULENAME="a", EXTRACTION="%Nope", NORM_VALUE="year(1)"\n')
    diagnostics = timesmith.check(own_pack)
    assert "Nope" in diagnostics[0]["message"]
    assert [diagnostics] == command("check", own_pack, "--json")
    with pytest.raises(timesmith.Error, match="Nope") as raised:
        timesmith.Tagger(pack=own_pack)
    assert raised.value.code == "invalid_rules"


def test_evaluate_scores_as_the_command_does(command: Callable[..., Any], own_pack: Path) -> None:
    gold = SAMPLES / "en/news"
    report = timesmith.evaluate(gold, pack=own_pack, domain="narrative", errors=True)
    assert 0 < report["total"]["value"]["f1"] < timesmith.evaluate(gold)["total"]["value"]["f1"]
    options = ("--pack", own_pack, "--domain", "narrative", "--errors", "--json")
    assert strip_installation_path([report]) == strip_installation_path(
        command("eval", gold, *options)
    )


def test_evaluate_skips_output_inside_the_gold(command: Callable[..., Any], tmp_path: Path) -> None:
    (tmp_path / "a.tml").write_text(
        '<TimeML><TEXT>in <TIMEX3 type="DATE" value="1066">2004</TIMEX3></TEXT></TimeML>'
    )
    command("tag", tmp_path, "--out", tmp_path / "system", documents=[{}])
    assert (tmp_path / "system/a.tml").exists()
    assert timesmith.evaluate(tmp_path)["total"]["value"]["f1"] == 0


def test_evaluate_rejects_gold_that_it_cannot_read(tmp_path: Path) -> None:
    (tmp_path / "truncated.tml").write_text("<TimeML><TEXT>")
    with pytest.raises(timesmith.Error, match="truncated.tml"):
        timesmith.evaluate(SAMPLES / "en/news", tmp_path)


@pytest.mark.parametrize("dct", ["10 March 2021", 1615386600])
def test_evaluate_reads_creation_times_as_the_command_does(dct: Any, tmp_path: Path) -> None:
    timex = {"begin": 0, "end": 5, "type": "DATE", "value": "2021-03-10"}
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "today", "dct": dct, "timexes": [timex]}))
    assert timesmith.evaluate(tmp_path)["total"]["value"]["f1"] == 100


def test_evaluate_scores_types_and_links(command: Callable[..., Any], tmp_path: Path) -> None:
    document = {"text": DEAL_TEXT, "domain": "legal"}
    options = ("--pack", DEALS_PACK, "--layers", "sites")
    (gold,) = command("tag", "--input", "jsonl", *options, documents=[document])
    gold["annotations"][0]["value"] = "82"
    (tmp_path / "a.jsonl").write_text(json.dumps(gold | document))
    report = timesmith.evaluate(tmp_path, pack=DEALS_PACK, layers="sites")
    assert [report] == command("eval", tmp_path, *options, "--json")
    types = report["types"]
    assert (types["MONEY"]["value"]["f1"], types["SITE"]["value"]["f1"]) == (0, 100)
    assert types["PAYMENT"]["strict"]["f1"] == 100
    assert timesmith.evaluate(tmp_path, pack=DEALS_PACK, domain="legal")["total"]["gold"] == 1
