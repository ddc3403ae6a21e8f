import os
import shutil
from collections.abc import Callable, Iterator
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import pytest
from corpus import DEAL_TEXT, DEALS_PACK, run_released_example

pytest.importorskip("pyspark")

from local_cluster import start_cluster  # noqa: E402
from pyspark.sql import functions  # noqa: E402

import timesmith  # noqa: E402
from timesmith import Tagger  # noqa: E402
from timesmith.spark import with_timexes  # noqa: E402


@pytest.fixture(scope="module")
def spark() -> Iterator[Any]:
    session = start_cluster(executors=2)
    yield session
    session.stop()


def test_two_executors_agree_with_the_command(
    spark: Any, command: Callable[..., Any], samples: list[dict[str, Any]]
) -> None:
    keys = ("begin", "end", "text", "type", "value", "mod", "quant", "freq", "rule", "granularity")
    frame = spark.createDataFrame(spark.sparkContext.parallelize(samples, 8))
    executor = functions.udf(lambda: os.getcwd())
    tagged = with_timexes(frame, dct="dct", lang="lang", domain="domain")
    rows = tagged.withColumn("executor", executor()).collect()
    assert len({row.executor for row in rows}) == 2

    lines = command("tag", "--input", "jsonl", "--bounds", documents=samples)
    assert sum(len(line["timexes"]) for line in lines) > len(samples)
    for line, row in zip(lines, rows, strict=True):
        assert row.tagged.error is None
        for expected, timex in zip(line["timexes"], row.tagged.timexes, strict=True):
            assert [timex[key] for key in keys] == [expected.get(key) for key in keys]
            for key in ("earliest", "latest"):
                written = expected.get(key)
                if written and written.startswith("BC"):
                    written = f"{1 - int(written[2:6]):05}{written[6:]}".replace("00000", "0000")
                assert timex[key] == (
                    written and written.replace("T", " ")[: written.index("T") + 9]
                )


def test_an_invalid_row_gives_an_error_value(spark: Any) -> None:
    rows = [
        (None, None, None),
        (b"caf\xe9", None, None),
        (b"today", "soon", None),
        (b"today", None, "qqq"),
        (b"", None, None),
        (b"It took two days, not 0.3 seconds.", None, None),
    ]
    frame = spark.createDataFrame(rows, "raw binary, dct string, lang string")
    tagged = with_timexes(frame, frame.raw.cast("string"), dct="dct", lang="lang", output="result")
    *invalid, empty, valid = (row.result for row in tagged.collect())
    for result, message in zip(invalid, ["must be a string", "UTF-8", "soon", "qqq"], strict=True):
        assert result.timexes is None and message in result.error
    assert invalid[-1].error_code == "not_found"
    assert (empty.timexes, empty.error) == ([], None)
    assert [timex.seconds for timex in valid.timexes] == [2 * 86400, 0.3]


@pytest.mark.parametrize("uses_arrow", [True, False])
def test_bounds_of_any_year_reach_pandas(spark: Any, uses_arrow: bool) -> None:
    spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", uses_arrow)
    text = "It fell in 44 BC, rose in May 1215, and will stand in 2950 AD."
    tagged = with_timexes(spark.createDataFrame([(text,)], "text string"))
    expected = ["-0043-01-01 00:00:00", "1215-05-01 00:00:00", "2950-01-01 00:00:00"]
    assert [timex["earliest"] for timex in tagged.toPandas().tagged[0]["timexes"]] == expected
    flat = tagged.select(functions.inline("tagged.timexes"))
    assert list(flat.toPandas().earliest) == expected
    years = flat.select(functions.year(flat.latest.cast("timestamp_ntz"))).collect()
    assert [row[0] for row in years] == [-43, 1215, 2950]


def test_ships_a_pack_and_takes_dates_and_timestamps(spark: Any, own_pack: Path) -> None:
    tagger = Tagger(pack=own_pack)
    shutil.rmtree(own_pack)
    row = (
        "It was launch day, not yesterday.",
        date(2021, 3, 10),
        datetime(2021, 3, 10, 9, 5, 1, 7),
    )
    frame = spark.createDataFrame([row] * 4, "text string, day date, time timestamp")
    for column in ("day", "time"):
        tagged = with_timexes(frame, dct=column, tagger=tagger).select("tagged.timexes.value")
        assert [row.value for row in tagged.collect()] == 4 * [["1969-07-16", "2021-03-09"]]


def test_the_example_of_the_first_release_runs(
    spark: Any, own_pack: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(own_pack.parent)
    frame = spark.createDataFrame([(1, "launch day", "2021-03-10")], ["id", "body", "published"])
    variables = {"frame": frame, "functions": functions, "timesmith": timesmith}
    (row,) = run_released_example("spark_column.py", **variables)["tagged"].collect()
    assert row.tagged.timexes[0].value == "1969-07-16"
    assert list(row.tagged.asDict()) == ["timexes", "error", "error_code"]


def test_annotations_and_links_have_typed_columns(spark: Any) -> None:
    texts = [DEAL_TEXT, "It paid several dollars.", f"It had ${'9' * 23}.", None]
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    tagged = with_timexes(frame, tagger=Tagger(pack=DEALS_PACK, layers="sites"))
    deal, vague, huge, invalid = (row.tagged for row in tagged.collect())
    money, site, deadline = deal.annotations
    assert (money.value, money.layer, money.attributes.approximate) == (
        "8200000000",
        "deals",
        False,
    )
    assert site.attributes.position.lat == Decimal("37.98")
    assert deadline.attributes.start.value == "2021-05-03"
    assert (vague.annotations[0].value, vague.annotations[0].attributes.fee) == ("X", None)
    assert (huge.annotations[0].value, huge.error_code) == ("9" * 23, "limit_exceeded")
    assert "'fee'" in huge.error
    assert (invalid.annotations, invalid.links) == (None, None)

    links = tagged.select(functions.inline("tagged.links"))
    columns = ("arguments.amount.attributes.fee", "arguments.time.value", "attributes.verb")
    assert list(map(tuple, links.select(*columns).collect())) == [
        (Decimal("0.082"), "2021-05-03", "pay"),
        (None, None, "pay"),
    ]
