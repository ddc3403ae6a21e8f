"""The fields `annotations` and `links` of Spark's result column, typed by the pack's schema."""

from collections.abc import Iterable, Sequence
from decimal import Context, Decimal, InvalidOperation
from typing import Any

import pyarrow as pa

from ._annotations import Annotation, Coordinate, Link, Timex, format_value
from ._native import NativeResult
from ._results import Result

# Spark's maximum precision, and its default scale.
_PRECISION = 38
_SCALE = 18
_QUANTUM = Decimal(1).scaleb(-_SCALE)
_CONTEXT = Context(prec=_PRECISION, traps=[InvalidOperation])

_NUMBER = pa.decimal128(_PRECISION, _SCALE)
_SPAN_FIELDS = [
    *[(name, pa.int32()) for name in ("begin", "end")],
    *[(name, pa.string()) for name in ("text", "type", "value")],
]
# The value types that are not strings.
_ARROW_TYPES = {
    "Number": _NUMBER,
    "Boolean": pa.bool_(),
    "Coordinate": pa.struct([(name, _NUMBER) for name in Coordinate._fields]),
    "Annotation": pa.struct(_SPAN_FIELDS),
}
_SOURCE_FIELDS = [("layer", pa.string()), ("rule", pa.string())]


def _merge_attribute_types(declarations: Iterable[dict[str, Any]]) -> dict[str, str]:
    """Returns the value type of each attribute name, or "Text" if declarations differ."""
    value_types: dict[str, str] = {}
    for declaration in declarations:
        for attribute in declaration["attributes"]:
            if value_types.setdefault(attribute["name"], attribute["type"]) != attribute["type"]:
                value_types[attribute["name"]] = "Text"
    return value_types


def _make_attribute_fields(value_types: dict[str, str]) -> list[tuple[str, pa.DataType]]:
    """Returns no field if there is no attribute, because Parquet cannot store an empty struct."""
    fields = [(name, _ARROW_TYPES.get(kind, pa.string())) for name, kind in value_types.items()]
    return [("attributes", pa.struct(fields))] if fields else []


def _convert_span(span: Timex | Annotation) -> dict[str, Any]:
    return {name: getattr(span, name) for name, _ in _SPAN_FIELDS} | {
        "value": format_value(span.value)
    }


class LayerFields:
    """`fields` is empty if `layers` declare only TIMEX3 types."""

    def __init__(self, schema: dict[str, Any], layers: Sequence[str]) -> None:
        types = [t for t in schema["types"] if t["layer"] in layers and not t["is_timex"]]
        link_types = [t for t in schema["link_types"] if t["layer"] in layers]
        self._annotation_value_types = _merge_attribute_types(types)
        self._link_value_types = _merge_attribute_types(link_types)
        self._range_error: str | None = None

        span_fields = [*_SPAN_FIELDS, *_make_attribute_fields(self._annotation_value_types)]
        link_fields = [
            ("type", pa.string()),
            ("arguments", pa.map_(pa.string(), pa.struct(span_fields))),
            *_make_attribute_fields(self._link_value_types),
        ]
        self.fields = [
            (name, pa.list_(pa.struct([*fields, *_SOURCE_FIELDS])))
            for name, fields, declarations in (
                ("annotations", span_fields, types),
                ("links", link_fields, link_types),
            )
            if declarations
        ]

    def make_arrays(self, batch: Sequence[NativeResult]) -> tuple[list[pa.Array], dict[int, str]]:
        """Returns an array for each field, and an error for each row with too large a number."""
        rows: list[dict[str, Any]] = []
        range_errors: dict[int, str] = {}
        for index, native in enumerate(batch if self.fields else ()):
            self._range_error = None
            rows.append({} if native.error else self._convert_result(Result("", native)))
            if self._range_error:
                range_errors[index] = self._range_error
        arrays = [pa.array([row.get(name) for row in rows], kind) for name, kind in self.fields]
        return arrays, range_errors

    def _convert_result(self, result: Result) -> dict[str, Any]:
        return {
            "annotations": list(map(self._convert_annotation, result.annotations)),
            "links": list(map(self._convert_link, result.links)),
        }

    def _convert_annotation(self, span: Timex | Annotation) -> dict[str, Any]:
        if isinstance(span, Timex):
            return _convert_span(span)
        attributes = self._convert_attributes(span.attributes, self._annotation_value_types)
        return span._asdict() | _convert_span(span) | {"attributes": attributes}

    def _convert_link(self, link: Link) -> dict[str, Any]:
        return link._asdict() | {
            "arguments": [
                (role, self._convert_annotation(s)) for role, s in link.arguments.items()
            ],
            "attributes": self._convert_attributes(link.attributes, self._link_value_types),
        }

    def _convert_attributes(
        self, attributes: dict[str, Any], value_types: dict[str, str]
    ) -> dict[str, Any]:
        return {
            name: self._convert_value(name, value, value_types.get(name, "Text"))
            for name, value in attributes.items()
        }

    def _convert_value(self, name: str, value: Any, value_type: str) -> Any:
        if isinstance(value, (Timex, Annotation)):
            return _convert_span(value) if value_type == "Annotation" else value.text
        if value_type == "Number":
            return self._convert_number(name, value)
        if value_type == "Coordinate":
            return {key: self._convert_number(name, n) for key, n in value._asdict().items()}
        return value if value_type == "Boolean" else format_value(value)

    def _convert_number(self, name: str, number: Decimal) -> Decimal | None:
        try:
            return None if number.is_nan() else number.quantize(_QUANTUM, context=_CONTEXT)
        except InvalidOperation:
            self._range_error = (
                f"attribute '{name}' is null: {number} does not fit decimal({_PRECISION},{_SCALE})"
            )
            return None
