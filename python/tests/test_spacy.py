import importlib
import shutil
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy
import pandas
import pytest
from corpus import DEAL_TEXT, DEALS_PACK, run_released_example

import timesmith

spacy = pytest.importorskip("spacy")
importlib.import_module("timesmith.spacy")


def make_pipeline(lang: str = "en", **config: Any) -> Any:
    nlp = spacy.blank(lang)
    nlp.add_pipe("timesmith", config={"dct": "2021-03-10", **config})
    return nlp


def list_timexes(doc: Any) -> list[tuple[str, str, str]]:
    return [(span.text, span.label_, span.kb_id_) for span in doc.spans["timexes"]]


def test_adds_spans_in_the_language_of_the_pipeline() -> None:
    assert list_timexes(make_pipeline("de")("😀 Es war gestern.")) == [
        ("gestern", "DATE", "2021-03-09")
    ]


def test_a_document_has_its_own_creation_time() -> None:
    nlp = make_pipeline()
    doc = nlp.make_doc("It shut yesterday.")
    doc._.dct = "2000-01-02"
    assert nlp(doc).spans["timexes"][0]._.timex["earliest"] == "2000-01-01T00:00:00"


@pytest.mark.parametrize(
    "morph, value",
    [
        ("Mood=Ind|Tense=Past|VerbForm=Fin", "2021-03-05"),
        ("Mood=Ind|Tense=Fut|VerbForm=Fin", "2021-03-12"),
    ],
)
def test_takes_the_tense_from_the_tags_of_spacy(morph: str, value: str) -> None:
    nlp = make_pipeline()
    doc = spacy.tokens.Doc(
        nlp.vocab,
        words=["They", "blick", "on", "Friday"],
        pos=["PRON", "VERB", "ADP", "PROPN"],
        morphs=["", morph, "", ""],
    )
    assert list_timexes(nlp(doc)) == [("Friday", "DATE", value)]


def get_values(doc: Any, spans_key: str = "timexes") -> list[str]:
    return [span._.timex["value"] for span in doc.spans[spans_key]]


def test_expressions_in_one_token_each_have_their_own_timex() -> None:
    nlp = make_pipeline()
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words=["Open", "8am-6pm", "in", "1871–1914"]))
    expected = ["2021-03-10T08:00", "2021-03-10T18:00", "1871", "1914"]
    assert [span.text for span in doc.spans["timexes"]] == 2 * ["8am-6pm"] + 2 * ["1871–1914"]
    assert get_values(doc) == expected
    assert (
        get_values(spacy.tokens.Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes())) == expected
    )
    assert get_values(spacy.tokens.Doc.from_docs([doc, doc])) == 2 * expected

    doc._.dct = "2000-01-02"
    assert get_values(nlp(doc))[:2] == ["2000-01-02T08:00", "2000-01-02T18:00"]
    assert doc[1:2]._.timex["value"] == "2000-01-02T08:00"


def test_two_components_keep_their_own_values() -> None:
    nlp = make_pipeline()
    nlp.add_pipe("timesmith", name="other", config={"dct": "2000-01-02", "spans_key": "other"})
    doc = nlp("It shut yesterday.")
    assert (get_values(doc), get_values(doc, "other")) == (["2021-03-09"], ["2000-01-01"])


def test_creation_times_of_any_type_reach_other_processes() -> None:
    nlp = make_pipeline()
    dcts = [date(2000, 1, 2), datetime(2000, 1, 2, 9), numpy.datetime64("2000-01-02"), pandas.NaT]
    docs = [nlp.make_doc("It shut yesterday.") for _ in dcts]
    for doc, dct in zip(docs, dcts, strict=True):
        doc._.dct = dct
    tagged = list(nlp.pipe(docs, n_process=2, batch_size=1))
    assert list(map(get_values, tagged)) == 3 * [["2000-01-01"]] + [["2021-03-09"]]
    assert [doc._.dct for doc in tagged] == [*dcts[:2], "2000-01-02", None]


def test_the_bytes_of_a_pipeline_carry_its_pack(own_pack: Path, tmp_path: Path) -> None:
    nlp = make_pipeline(pack=str(own_pack))
    shutil.rmtree(own_pack)
    restored = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    for _ in range(2):
        restored.to_disk(tmp_path / "saved")
        restored = spacy.load(tmp_path / "saved")
    assert get_values(restored("It was launch day.")) == ["1969-07-16"]
    with pytest.raises(timesmith.Error, match="mine"):
        make_pipeline(pack=str(own_pack))("It was launch day.")


def test_survives_several_processes_and_the_disk(own_pack: Path, tmp_path: Path) -> None:
    nlp = make_pipeline(pack=str(own_pack))
    nlp.add_pipe("sentencizer", first=True)
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(own_pack)
    texts = ["It was launch day. It took two days.", ""]
    first, empty = spacy.load(tmp_path / "saved").pipe(texts, n_process=2, batch_size=1)
    assert [value for _, _, value in list_timexes(first)] == ["1969-07-16", "P2D"]
    assert first.spans["timexes"][1]._.timex["duration"] == 2 * 86400
    assert list_timexes(empty) == []


def test_the_example_of_the_first_release_runs(capsys: pytest.CaptureFixture[str]) -> None:
    doc = run_released_example("spacy_component.py", spacy=spacy)["doc"]
    assert capsys.readouterr().out == "gestern DATE 2021-03-09 2021-03-09T00:00:00\n"
    assert (list(doc.spans), doc.ents, doc._.links) == (["timexes"], (), [])


def test_layers_and_links_survive_other_processes_and_merging() -> None:
    nlp = make_pipeline(pack=str(DEALS_PACK), layers=["sites"])
    (doc,) = nlp.pipe([DEAL_TEXT], n_process=2)
    assert {key: [span.label_ for span in group] for key, group in doc.spans.items()} == {
        "timexes": ["DATE"],
        "deals": ["MONEY", "DEADLINE"],
        "sites": ["SITE"],
    }
    money, deadline = doc.spans["deals"]
    assert (money.kb_id_, money._.annotation["value"]) == ("8200000000", Decimal(8200000000))
    assert money._.annotation["attributes"]["fee"] == Decimal("0.082")
    assert deadline._.annotation["attributes"]["start"]._.timex["value"] == "2021-05-03"
    assert doc.spans["sites"][0]._.annotation["attributes"]["position"].lon == Decimal("23.73")

    (link,) = nlp(doc)._.links
    assert (link["type"], link["attributes"]) == ("PAYMENT", {"verb": "pay"})
    assert link["arguments"] == {"amount": money, "time": doc.spans["timexes"][0]}
    merged = spacy.tokens.Doc.from_docs([doc, doc])
    assert merged._.links[1]["arguments"]["amount"] == merged.spans["deals"][2]
    assert doc[:5].as_doc(copy_user_data=True)._.links == []


def test_entities_take_the_longest_span_and_keep_existing_ones() -> None:
    nlp = make_pipeline(pack=str(DEALS_PACK), layers="sites", set_ents=True)
    doc = nlp.make_doc(DEAL_TEXT)
    doc.ents = [doc.char_span(19, 25, "GPE")]
    assert [span.label_ for span in nlp(doc).ents] == ["MONEY", "GPE", "DEADLINE"]


def test_token_rules_read_the_lemmas_of_spacy() -> None:
    nlp = make_pipeline(pack=str(DEALS_PACK))
    doc = spacy.tokens.Doc(
        nlp.vocab, words=["zorked", "$5"], pos=["VERB", "NUM"], lemmas=["pay", "$5"]
    )
    assert [link["arguments"]["amount"].text for link in nlp(doc)._.links] == ["$5"]
