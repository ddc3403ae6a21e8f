import pickle
import shutil
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import pytest

import timesmith
from timesmith import Document, Tagger

DAY = "2021-03-10"


def tag_single_timex(text: str) -> timesmith.Timex:
    (timex,) = timesmith.tag(text, dct=DAY)
    return timex


@pytest.mark.parametrize("lang, text", [("en", "yesterday"), ("de", "gestern"), ("cs", "včera")])
def test_tags_written_and_generated_languages(lang: str, text: str) -> None:
    assert lang in timesmith.languages()
    assert timesmith.tag(text, lang=lang, dct=DAY)[0].value == "2021-03-09"


def test_an_undetermined_language_is_that_of_the_tagger() -> None:
    assert Tagger("de", dct=DAY).tag("gestern", lang="und")[0].value == "2021-03-09"


@pytest.mark.filterwarnings("ignore:without a dct")
def test_agrees_with_the_command(
    command: Callable[..., Any], samples: list[dict[str, Any]]
) -> None:
    keys = ("begin", "end", "text", "type", "value", "mod", "quant", "freq", "rule", "granularity")
    lines = command("tag", "--input", "jsonl", "--bounds", documents=samples)
    results = Tagger().tag_many(Document(**sample) for sample in samples)
    assert sum(map(len, results)) > len(samples)
    for line, result in zip(lines, results, strict=True):
        for expected, timex in zip(line["timexes"], result, strict=True):
            assert [getattr(timex, key) for key in keys] == [expected.get(key) for key in keys]
            for key in ("earliest", "latest"):
                written = expected.get(key, "BC")
                bound = None if written.startswith("BC") else datetime.fromisoformat(written)
                assert getattr(timex, key) == bound


@pytest.mark.parametrize("start", ["", "Zoë 😀 東京", "half \ud83d a pair", "nul \0", "a\r\nb"])
def test_offsets_slice_the_string(start: str) -> None:
    text = f"{start} shut yesterday."
    timex = tag_single_timex(text)
    assert text[timex.begin : timex.end] == timex.text == "yesterday"


def test_values_have_bounds() -> None:
    month = tag_single_timex("It shut in February 2020.")
    assert month.earliest == datetime(2020, 2, 1)
    assert month.latest == datetime(2020, 2, 29, 23, 59, 59)
    zoned = tag_single_timex("Sent 2020-02-03T14:30:00-05:00.")
    assert zoned.earliest == datetime(2020, 2, 3, 19, 30, tzinfo=timezone.utc)
    ancient = tag_single_timex("He died in 44 BC.")
    assert (ancient.value, ancient.earliest) == ("BC0044", None)


def test_durations_have_lengths() -> None:
    lengths = [
        tag_single_timex(f"It took {t}.") for t in ("two years", "three weeks", "several days")
    ]
    expected = [(24, None), (None, timedelta(weeks=3)), (None, None)]
    assert [(timex.months, timex.duration) for timex in lengths] == expected


@pytest.mark.parametrize(
    "dct", [DAY, date(2021, 3, 10), datetime(2021, 3, 10, 9, 5, 1, 250, timezone.utc)]
)
def test_takes_a_creation_time_of_any_type(dct: str | date) -> None:
    assert timesmith.tag("yesterday", dct=dct)[0].value == "2021-03-09"
    assert Tagger(dct=dct).tag("yesterday")[0].value == "2021-03-09"


def test_reads_a_creation_time_in_the_language_of_the_document() -> None:
    assert timesmith.tag("wczoraj", lang="pl", dct="10 marca 2021")[0].value == "2021-03-09"
    assert Tagger().tag("wczoraj", lang="pl", dct="10 marca 2021")[0].value == "2021-03-09"
    with pytest.raises(timesmith.Error, match="03/04/2021.*use an ISO date"):
        timesmith.tag("yesterday", dct="03/04/2021")


def test_warns_the_caller_who_gives_no_creation_time() -> None:
    tagger = Tagger()
    calls: list[Callable[[str], timesmith.Result]] = [
        timesmith.tag,
        tagger.tag,
        lambda text: tagger.tag_many([text])[0],
    ]
    for call in calls:
        with pytest.warns(UserWarning, match="without a dct") as caught:
            assert call("yesterday")[0].value == "XXXX-XX-XX"
        assert caught[0].filename == __file__


def test_none_selects_the_default_of_a_tagger_option() -> None:
    tagger = Tagger(None, domain=None, dct=None, pack=None, engine=None)
    assert repr(tagger) == repr(Tagger())
    assert tagger.tag("yesterday", dct=DAY)[0].value == "2021-03-09"


@pytest.mark.parametrize("name", ["lang", "domain", "dct", "engine"])
def test_a_tagger_option_of_a_wrong_type_is_named(name: str) -> None:
    options: dict[str, Any] = {name: ["en"]}
    with pytest.raises(TypeError, match=f"^{name} cannot be of type list$"):
        Tagger(**options)


def test_invalid_input_raises() -> None:
    with pytest.raises(timesmith.Error, match="qqq"):
        timesmith.tag("today", lang="qqq")
    with pytest.raises(timesmith.Error, match="2021-02-30"):
        timesmith.tag("today", dct="2021-02-30")
    with pytest.raises(TypeError, match="not bytes"):
        timesmith.tag(b"today")  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="many documents"):
        Tagger().tag_many("today")


def test_an_invalid_document_fails_alone() -> None:
    dates: Any = [DAY]
    documents: list[Any] = [None, Document("today", "soon"), Document("today", dates), "in 1999"]
    *invalid, valid = Tagger().tag_many(documents)
    assert (valid.error, valid[0].value) == (None, "1999")
    for result, message in zip(invalid, ["not NoneType", "soon", "not list"], strict=True):
        assert message in (result.error or "")
        with pytest.raises(timesmith.Error, match=message):
            list(result)


def test_threads_share_a_tagger() -> None:
    tagger = Tagger(dct=DAY)
    texts = [f"It shut {n} days ago." for n in range(2, 3000)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.tag, texts)) == tagger.tag_many(texts, threads=3)


def test_a_batch_releases_the_gil() -> None:
    tagger, texts = Tagger(dct=DAY), ["It shut last Tuesday. " * 200] * 200
    gate, ran = threading.Lock(), threading.Event()

    def run_after_gate() -> None:
        with gate:
            ran.set()

    interval = sys.getswitchinterval()
    # Python now never takes the GIL from a thread, so the other runs only if the batch lets it.
    sys.setswitchinterval(1000)
    try:
        with gate:
            threading.Thread(target=run_after_gate).start()
        assert any(tagger.tag_many(texts, threads=1) and ran.is_set() for _ in range(50))
    finally:
        sys.setswitchinterval(interval)


def test_a_pickle_carries_the_pack_and_the_options(own_pack: Path) -> None:
    pickled = pickle.dumps(Tagger(pack=own_pack, dct=DAY))
    shutil.rmtree(own_pack)
    result = pickle.loads(pickled).tag("It was launch day, not yesterday.")
    assert [timex.value for timex in result] == ["1969-07-16", "2021-03-09"]
    assert pickle.loads(pickle.dumps(result)) == result
    assert len(pickle.dumps(Tagger("de"))) < 200


def test_a_compiled_pack_is_a_pack(own_pack: Path, tmp_path: Path) -> None:
    file = tmp_path / "mine.tspack"
    file.write_bytes(Tagger(pack=own_pack).compiled_pack())
    assert timesmith.tag("It was launch day.", pack=file)[0].rule == "launch"


def test_html_keeps_text_as_text() -> None:
    html = timesmith.tag("<b>R&D</b> shut yesterday <i>", dct=DAY)._repr_html_()
    assert "&lt;b&gt;R&amp;D&lt;/b&gt; shut <mark" in html
    assert "2021-03-09" in html and html.endswith(" &lt;i&gt;</div>")


def test_results_become_frames() -> None:
    texts = ["Nothing.", "Sent 2020-02-03T14:30:00-05:00, and read yesterday."]
    results = Tagger(dct=DAY).tag_many(texts)
    frame = timesmith.to_pandas(results)
    assert list(frame.document) == [1, 1]
    assert list(frame.earliest.dt.hour) == [14, 0]
    assert list(results[0].to_pandas().columns) == list(timesmith.Timex._fields)
    far = timesmith.tag("In May 1066 it had run for 900000 weeks.").to_pandas()
    assert (far.earliest[0].year, far.duration[1].days) == (1066, 6300000)


def test_a_duration_keeps_its_fraction_of_a_second() -> None:
    assert tag_single_timex("It took 0.3 seconds.").duration == timedelta(milliseconds=300)


def test_the_language_and_the_domain_are_detected_and_reported() -> None:
    text = "Kommst du am Freitag mit uns ins Kino?"
    result = timesmith.tag(text, dct="2021-03-10")
    assert (result.lang, result.domain, result[0].value) == ("de", "colloquial", "2021-03-12")
    restored = pickle.loads(pickle.dumps(result))
    assert (restored.lang, restored.domain) == ("de", "colloquial")
    named = timesmith.Tagger("en", domain="news").tag(text)
    assert (named.lang, named.domain, len(named)) == ("en", "news", 0)
