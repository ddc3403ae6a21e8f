import pickle
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pytest
from corpus import DEAL_TEXT, DEALS_PACK

import timesmith
from timesmith import Annotation, Coordinate, Document, Link, Tagger


@pytest.fixture(scope="module")
def tagger() -> Tagger:
    return Tagger(pack=DEALS_PACK, layers=["sites"])


def test_annotations_and_links_are_typed(tagger: Tagger) -> None:
    result = tagger.tag(DEAL_TEXT)
    (date,) = result
    money, site, deadline = result.annotations
    attributes = {"currency": "USD", "approximate": False, "fee": Decimal("0.082")}
    assert money == Annotation(9, 15, "$8.2bn", "MONEY", 8200000000, attributes, "deals", "dollars")
    assert isinstance(money.value, Decimal) and money.attributes["approximate"] is False
    assert site.attributes == {"position": Coordinate(Decimal("37.98"), Decimal("23.73"))}
    assert deadline.value == "2021-06-02" and deadline.attributes["start"] is date
    arguments: dict[str, Any] = {"amount": money, "time": date}
    assert result.links == [Link("PAYMENT", arguments, {"verb": "pay"}, "deals", "payment")]


def test_numbers_keep_all_digits(tagger: Tagger) -> None:
    exact, vague = tagger.tag("$12345678901234567890.01, several dollars").annotations
    assert exact.attributes["fee"] == Decimal("123456789012345678.9001")
    assert vague.value.is_nan()


def test_spans_agree_with_the_command(tagger: Tagger, command: Callable[..., Any]) -> None:
    keys = ("begin", "end", "text", "type", "rule")
    options = ("--pack", DEALS_PACK, "--layers", "sites", "--input", "jsonl")
    (line,) = command("tag", *options, documents=[{"text": DEAL_TEXT}])
    for expected, actual in zip(
        line["annotations"], tagger.tag(DEAL_TEXT).annotations, strict=True
    ):
        assert [getattr(actual, key) for key in keys] == [expected[key] for key in keys]


def test_layers_selects_on_demand_layers(tagger: Tagger) -> None:
    assert tagger.layers == ["timex", "deals", "sites"]
    assert timesmith.tag("Athens", pack=DEALS_PACK).annotations == []
    assert timesmith.tag("Athens", pack=DEALS_PACK, layers="all").annotations[0].layer == "sites"
    with pytest.warns(UserWarning, match="'casualty' is empty"):
        assert list(timesmith.tag("in 1999", layers="casualty")) == []
    with pytest.raises(TypeError, match="layers must be strings"):
        Tagger(layers=[1])  # type: ignore[list-item]


def test_the_schema_has_the_declarations(tagger: Tagger) -> None:
    schema = tagger.schema
    assert schema["layers"][2] == {"name": "sites", "uses": [], "on_demand": True}
    (deadline,) = (t for t in schema["types"] if t["name"] == "DEADLINE")
    assert deadline["attributes"] == [{"name": "start", "type": "Annotation", "targets": ["DATE"]}]
    assert [link_type["name"] for link_type in schema["link_types"]] == ["PAYMENT"]


def test_a_declared_domain_applies(tagger: Tagger) -> None:
    assert tagger.tag("On Friday", dct="2021-03-10", domain="legal")[0].value == "2021-03-12"


def test_token_rules_read_the_lemmas_of_a_document(tagger: Tagger) -> None:
    document = Document("zorked $5", tokens=[(0, 6), (7, 9)])
    without_lemmas, with_lemmas = tagger.tag_many(
        [document, document._replace(lemmas=["pay", "5"])]
    )
    assert (len(without_lemmas.links), len(with_lemmas.links)) == (0, 1)


def test_pickles_keep_layers_and_links(tagger: Tagger) -> None:
    text = f"{DEAL_TEXT} It had several dollars."
    result = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(tagger)).tag(text)))
    assert result == tagger.tag(text) != timesmith.tag(text, pack=DEALS_PACK)
    assert result.links[0].arguments["amount"] is result.annotations[0]


def test_overlapping_spans_and_links_are_shown(tagger: Tagger) -> None:
    result = tagger.tag(f"<b> {DEAL_TEXT}")
    link = "PAYMENT(amount='$8.2bn', time='3 May 2021')"
    assert repr(result).endswith(f"DEADLINE 2021-06-02, '3 May 2021' DATE 2021-05-03, {link}>")
    text, list_items = result._repr_html_().split("<ul>")
    assert "&lt;b&gt;" in text and text.count("<mark") == 3
    assert "2021-05-03" in list_items and "PAYMENT(amount=" in list_items


def test_errors_have_codes(tagger: Tagger) -> None:
    with pytest.raises(timesmith.Error, match="nonesuch") as raised:
        Tagger(layers="nonesuch")
    assert raised.value.code == "invalid_argument"
    (result,) = Tagger().tag_many([Document("today", lang="qqq")])
    with pytest.raises(timesmith.Error, match="qqq") as raised:
        _ = result.links
    assert result.error_code == pickle.loads(pickle.dumps(raised.value)).code == "not_found"
