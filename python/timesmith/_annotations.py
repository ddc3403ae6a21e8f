"""The elements of a result, and their construction from the rows of the native module."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

Row = tuple[Any, ...]


class Timex(NamedTuple):
    """One expression. `text[begin:end]` of its document is its text."""

    begin: int
    end: int
    text: str
    type: str
    value: str
    mod: str | None
    quant: str | None
    freq: str | None
    rule: str
    # If the value is ambiguous: the other reading.
    alternative: str | None
    granularity: str | None
    # Its first and last second; aware if the text gives a zone.
    earliest: datetime | None
    latest: datetime | None
    # A length is the sum of these two: "P1Y" has only months, and "P3D" only a duration.
    months: int | None
    duration: timedelta | None
    # The name and text of each other attribute that the pack declares.
    attributes: tuple[tuple[str, str], ...]


class Coordinate(NamedTuple):
    lat: Decimal
    lon: Decimal


class Annotation(NamedTuple):
    """A span whose type is not a TIMEX3 type.

    The pack decides the type of `value` and of each attribute: str, Decimal, bool, Coordinate, or
    for an attribute also Timex or Annotation.
    """

    begin: int
    end: int
    text: str
    type: str
    value: Any
    # Only the attributes that are set.
    attributes: dict[str, Any]
    layer: str
    rule: str


class Link(NamedTuple):
    """A relation between annotations."""

    type: str
    # By role. An optional role may be missing.
    arguments: dict[str, Timex | Annotation]
    attributes: dict[str, Any]
    layer: str
    rule: str


Value: TypeAlias = str | Decimal | bool | Coordinate

_VAGUE_NUMBER = "X"


def parse_value(text: str, value_type: str) -> Value:
    """Converts the library's exact text of a value. A vague number becomes NaN."""
    if value_type == "Number":
        return _parse_number(text)
    if value_type == "Boolean":
        return text == "true"
    if value_type == "Coordinate":
        return Coordinate(*map(_parse_number, text.split(",")))
    return text


def format_value(value: Value) -> str:
    """The inverse of parse_value."""
    if isinstance(value, Decimal):
        return _VAGUE_NUMBER if value.is_nan() else format(value, "f")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Coordinate):
        return ",".join(map(format_value, value))
    return value


def _parse_number(text: str) -> Decimal:
    return Decimal("NaN" if text == _VAGUE_NUMBER else text)


def make_annotations_and_links(
    timexes: Sequence[Timex], annotation_rows: Sequence[Row], link_rows: Sequence[Row]
) -> tuple[list[Annotation], list[Link]]:
    """The rows have these forms, where a target is (is_timex, index):

    annotation  (begin, end, text, type, value, value_type, attributes, layer, rule)
    link        (type, [(role, target), ...], attributes, layer, rule)
    attribute   (name, value_type, text), with a target instead of a text for "Annotation"
    """
    annotations = [
        Annotation(begin, end, text, type_name, parse_value(value, value_type), {}, layer, rule)
        for begin, end, text, type_name, value, value_type, _, layer, rule in annotation_rows
    ]

    def get_target(is_timex: bool, index: int) -> Timex | Annotation:
        return timexes[index] if is_timex else annotations[index]

    def make_attributes(rows: Sequence[Row]) -> dict[str, Any]:
        return {
            name: get_target(*data) if value_type == "Annotation" else parse_value(data, value_type)
            for name, value_type, data in rows
        }

    # A second pass, because an attribute may point to a later annotation.
    for annotation, (*_, attribute_rows, _, _) in zip(annotations, annotation_rows, strict=True):
        annotation.attributes.update(make_attributes(attribute_rows))
    links = [
        Link(
            type_name,
            {role: get_target(*target) for role, target in arguments},
            make_attributes(attributes),
            layer,
            rule,
        )
        for type_name, arguments, attributes, layer, rule in link_rows
    ]
    return annotations, links
