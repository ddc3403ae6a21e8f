"""Stores results in a spaCy Doc, in types that survive `Doc.to_bytes`, and so `n_process`."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from spacy.tokens import Doc, Span

from ._annotations import Annotation, Coordinate, Link, Timex, format_value, parse_value
from ._arguments import format_time
from ._results import Result

# Extensions keep their values in `doc.user_data`. With keys of this form, spaCy moves the values
# along in `Doc.from_docs` and `Span.as_doc`. Stored offsets are therefore relative to the key's.
_Key = tuple[str, str, int | None, int | None]
_DCT_KEY: _Key = ("._.", "dct", None, None)
_DCT_TYPE_KEY: _Key = ("._.", "dct_type", None, None)
_DCT_PARSERS: dict[str, Callable[[str], date]] = {
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
}
# A link is stored at its first argument, under this name followed by the component's `spans_key`.
_LINKS_PREFIX = "timesmith_links_"


def _set_dct(doc: Doc, dct: object) -> None:
    doc.user_data[_DCT_KEY] = format_time(dct) or None
    doc.user_data[_DCT_TYPE_KEY] = "datetime" if isinstance(dct, datetime) else type(dct).__name__


def _get_dct(doc: Doc) -> Any:
    dct = doc.user_data.get(_DCT_KEY)
    parse = _DCT_PARSERS.get(doc.user_data.get(_DCT_TYPE_KEY))
    return parse(dct) if parse and dct else dct


def _make_span_key(extension: str, span: Span, span_id: int) -> _Key:
    return ("._.", f"{extension}{span_id or ''}", span.start_char, span.end_char)


def _find_span_key(extension: str, span: Span) -> _Key:
    """spaCy keys a span by its offsets alone, so `span.id` separates those with the same tokens."""
    key = _make_span_key(extension, span, span.id)
    return key if key in span.doc.user_data else _make_span_key(extension, span, 0)


def _add_span(doc: Doc, extension: str, item: Timex | Annotation) -> Span:
    """Returns a span for `item`, whose key in `doc.user_data` is new and holds None."""
    value = format_value(item.value)
    span = doc.char_span(item.begin, item.end, item.type, value, alignment_mode="expand")
    if span is None:
        # The item is only the space that spaCy attaches to the previous token.
        span = doc.char_span(item.begin - 1, item.begin, item.type, value, alignment_mode="expand")
    duplicate_count = 0
    while _make_span_key(extension, span, span.id) in doc.user_data:
        duplicate_count += 1
        span.id = doc.vocab.strings.add(f"{extension}{duplicate_count}")
    doc.user_data[_make_span_key(extension, span, span.id)] = None
    return span


def _set_timex(span: Span, timex: object) -> None:
    span.doc.user_data[_find_span_key("timex", span)] = timex


def _get_timex(span: Span) -> Any:
    return span.doc.user_data.get(_find_span_key("timex", span))


def _get_annotation(span: Span) -> Any:
    data = span.doc.user_data.get(_find_span_key("annotation", span))
    if data is None or span.label_ not in ("", data["type"]):
        return None
    return _deserialize(data, span.doc, span.start_char)


def _list_link_keys(doc: Doc) -> list[tuple[Any, ...]]:
    return [
        key
        for key in doc.user_data
        if isinstance(key, tuple) and len(key) == 4 and str(key[1]).startswith(_LINKS_PREFIX)
    ]


def _get_links(doc: Doc) -> list[dict[str, Any]]:
    links = [
        _deserialize(data, doc, key[2])
        for key in _list_link_keys(doc)
        for data in doc.user_data[key]
    ]
    # After `Span.as_doc`, an argument may be outside the document.
    return [link for link in links if all(span is not None for span in link["arguments"].values())]


def _serialize_timex(timex: Timex) -> dict[str, Any]:
    def serialize_field(value: object) -> object:
        if isinstance(value, datetime):
            return value.isoformat()
        return value.total_seconds() if isinstance(value, timedelta) else value

    fields = {name: serialize_field(value) for name, value in timex._asdict().items()}
    return {**fields, "attributes": dict(timex.attributes)}


def _serialize(item: Annotation | Link, spans: dict[int, Span], origin: int) -> dict[str, Any]:
    """A typed value becomes a list that starts with its type. `spans` is keyed by `id()`."""

    def serialize_value(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: serialize_value(element) for name, element in value.items()}
        if isinstance(value, (Decimal, Coordinate)):
            return ["Number" if isinstance(value, Decimal) else "Coordinate", format_value(value)]
        if isinstance(value, (Timex, Annotation)):
            span = spans[id(value)]
            offsets = (span.start_char - origin, span.end_char - origin)
            return ["Annotation", *offsets, span.label_, span.kb_id_, span.id]
        return value

    return {name: serialize_value(value) for name, value in item._asdict().items()}


def _deserialize(data: Any, doc: Doc, origin: int) -> Any:
    if isinstance(data, dict):
        return {name: _deserialize(element, doc, origin) for name, element in data.items()}
    if not isinstance(data, (list, tuple)):
        return data
    if data[0] != "Annotation":
        return parse_value(data[1], data[0])
    _, start, end, label, value, span_id = data
    if origin + start < 0 or origin + end > doc[:].end_char:
        return None
    # The user may have merged tokens since.
    return doc.char_span(
        origin + start, origin + end, label, value, alignment_mode="expand", span_id=span_id
    )


def store_result(
    doc: Doc, spans_key: str, result: Result
) -> tuple[list[Span], dict[str, list[Span]]]:
    """Sets the extensions. Returns the spans of the timexes, and of each layer's annotations."""
    spans = {id(timex): _add_span(doc, "timex", timex) for timex in result}
    timex_spans = list(spans.values())
    for timex, span in zip(result, timex_spans, strict=True):
        _set_timex(span, _serialize_timex(timex))

    spans |= {id(item): _add_span(doc, "annotation", item) for item in result.annotations}
    spans_by_layer: dict[str, list[Span]] = {}
    for annotation in result.annotations:
        span = spans[id(annotation)]
        data = _serialize(annotation, spans, span.start_char)
        doc.user_data[_find_span_key("annotation", span)] = data
        spans_by_layer.setdefault(annotation.layer, []).append(span)

    for link in result.links:
        span = spans[id(next(iter(link.arguments.values())))]
        key = _make_span_key(_LINKS_PREFIX + spans_key, span, 0)
        doc.user_data.setdefault(key, []).append(_serialize(link, spans, span.start_char))
    return timex_spans, spans_by_layer


def remove_result(doc: Doc, spans_key: str, layer_keys: Iterable[str]) -> None:
    """Removes what an earlier run of the component with `spans_key` stored."""
    if spans_key not in doc.spans:
        return
    for extension, key in [("timex", spans_key), *(("annotation", key) for key in layer_keys)]:
        for span in doc.spans.get(key, ()):
            doc.user_data.pop(_find_span_key(extension, span), None)
    for link_key in _list_link_keys(doc):
        if link_key[1] == _LINKS_PREFIX + spans_key:
            del doc.user_data[link_key]


def register_extensions() -> None:
    for owner, name, getter, setter in (
        (Doc, "dct", _get_dct, _set_dct),
        (Doc, "links", _get_links, None),
        (Span, "timex", _get_timex, _set_timex),
        (Span, "annotation", _get_annotation, None),
    ):
        # The program's own extension stays, unless it only has the default None.
        if not any(owner.get_extension(name) or ()):
            owner.set_extension(name, getter=getter, setter=setter, force=True)
