import pickle
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy
import pandas
import pytest
from corpus import DEAL_TEXT, DEALS_PACK

import timesmith
from timesmith import Document, Tagger

DAY = "2021-03-10"
MISSING_VALUES = [
    pandas.NA,
    pandas.NaT,
    float("nan"),
    numpy.float32("nan"),
    numpy.datetime64("NaT"),
]


@pytest.mark.parametrize("missing", MISSING_VALUES)
def test_a_missing_setting_is_absent(missing: Any) -> None:
    document = Document("yesterday", missing, missing, missing)
    tagger = Tagger(dct=DAY)
    assert tagger.tag_many([document])[0][0].value == "2021-03-09"
    assert tagger.tag("yesterday", dct=missing, lang=missing)[0].value == "2021-03-09"
    assert tagger.tag(document, dct="2000-01-02")[0].value == "2000-01-01"
    with pytest.warns(UserWarning, match="without a dct"):
        assert Tagger(dct=missing).tag("yesterday")[0].value == "XXXX-XX-XX"


@pytest.mark.parametrize(
    "dct",
    [
        numpy.datetime64(DAY),
        numpy.datetime64("2021-03-10T14:30:00.123456789"),
        pandas.Timestamp("2021-03-10T14:30:00.123456789", tz="Asia/Tokyo"),
        numpy.int64(1615386600),
        numpy.float64(1615386600e9),
        20210310.0,
        Decimal(20210310),
        "Wed, 10 Mar 2021 14:30:00 +0100",
        "10 March 2021",
    ],
)
def test_reads_the_creation_times_of_a_data_frame(dct: Any) -> None:
    assert timesmith.tag("yesterday", dct=dct)[0].value == "2021-03-09"
    assert Tagger(dct=dct).tag("yesterday")[0].value == "2021-03-09"


@pytest.mark.parametrize("texts", [["in 1999", None], [None, "in 1999"], [None], [None, ""]])
def test_a_null_text_costs_one_row(texts: list[str | None]) -> None:
    frame = pandas.DataFrame({"text": texts})
    frame["result"] = Tagger().tag_many(frame.text)
    assert [result.error is not None for result in frame.result] == [t is None for t in texts]
    assert "error" in frame.to_string() and "error" in frame.to_html()
    assert pickle.loads(pickle.dumps(frame)).to_string() == frame.to_string()

    expressions = timesmith.to_pandas(frame.result)
    failed = expressions[expressions.error.notna()]
    assert list(failed.document) == [texts.index(None)]
    assert "must be a string" in failed.error.iloc[0]
    assert list(expressions.value.dropna()) == ["1999"] * texts.count("in 1999")


def test_dtypes_do_not_depend_on_the_rows() -> None:
    tagger = Tagger(dct=DAY)
    expected = timesmith.to_pandas([tagger.tag("Early May was two years and three days ago.")])
    texts = ["Nothing.", "It took two days.", "It took two years.", "In May 1066.", "In 44 BC."]
    texts += ["It ran for 900000 weeks.", "By 9999-12-31."]
    batches: list[list[Any]] = [[], [None], *([text] for text in texts)]
    for batch in batches:
        assert dict(timesmith.to_pandas(tagger.tag_many(batch)).dtypes) == dict(expected.dtypes)
    for text in texts:
        assert list(tagger.tag(text).to_pandas().dtypes) == list(expected.dtypes)[1:-1]


def test_frames_hold_any_year() -> None:
    frame = timesmith.tag("It fell in 44 BC. In May 1066 it had run for 900000 weeks.").to_pandas()
    assert list(frame.earliest.dt.year[:2]) == [-43, 1066]
    assert frame.latest[1].day == 31
    assert frame.duration[2] == timedelta(weeks=900000)
    assert "1066-05-01" in frame.to_string() and "1066-05-01" in frame.to_csv()


@pytest.mark.parametrize("documents", [pandas.DataFrame({"text": ["today"]}), {"a": "today"}])
def test_tag_many_rejects_containers_that_iterate_over_keys(documents: Any) -> None:
    with pytest.raises(TypeError, match="pass its texts"):
        Tagger(dct=DAY).tag_many(documents)


def test_to_pandas_accepts_a_single_result() -> None:
    frame = timesmith.to_pandas(timesmith.tag("today and yesterday", dct=DAY))
    assert frame[["document", "value"]].values.tolist() == [[0, DAY], [0, "2021-03-09"]]


def test_a_type_has_a_column_for_each_attribute() -> None:
    texts: list[Any] = ["Nothing.", DEAL_TEXT, None]
    results = Tagger(pack=DEALS_PACK, layers="sites").tag_many(texts)
    frame = timesmith.to_pandas(results, "MONEY")
    assert list(frame.columns[5:]) == ["value", "currency", "approximate", "fee", "rule", "error"]
    assert list(frame.iloc[0, :5]) == [1, 9, 15, "$8.2bn", "MONEY"]
    assert list(frame.iloc[0, 5:-1]) == [8200000000, "USD", False, Decimal("0.082"), "dollars"]
    assert list(frame.document[frame.error.notna()]) == [2]
    assert dict(timesmith.to_pandas(results[:1], "MONEY").dtypes) == dict(frame.dtypes)
    assert results[1].to_pandas("SITE").position[0].lat == Decimal("37.98")
    assert list(results[1].to_pandas("DEADLINE").start_value) == ["2021-05-03"]
    assert list(results[1].to_pandas("annotations").layer) == ["deals", "sites", "deals"]
    with pytest.raises(timesmith.Error, match="'MONY'.*MONEY"):
        timesmith.to_pandas(results, "MONY")


def test_a_link_type_has_columns_for_each_role() -> None:
    results = Tagger(pack=DEALS_PACK).tag_many([DEAL_TEXT, "It paid $0.1."])
    frame = timesmith.to_pandas(results, "PAYMENT")
    assert frame.amount_value.sum() == Decimal("8200000000.1")
    assert list(frame.time_value) == ["2021-05-03", None]
    assert list(frame.verb) == ["pay", "pay"]
    assert timesmith.to_pandas(results, "links").arguments[1]["amount"].text == "$0.1"


def test_an_attribute_does_not_replace_a_column(tmp_path: Path) -> None:
    (tmp_path / "pack.rules").write_text(
        "TYPE CODE (error, duration)\n"
        'RULENAME="code", EXTRACTION="E42", TYPE="CODE", NORM_VALUE="text",\n'
        '  NORM_ERROR="text", NORM_DURATION="text"\n'
    )
    frame = timesmith.to_pandas(timesmith.tag("E42", pack=tmp_path), "CODE")
    assert (frame.error_attribute[0], frame.duration[0]) == ("E42", "E42")
    assert frame.error.isna().all()
