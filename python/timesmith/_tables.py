"""Chooses the columns and rows of the tables that `to_pandas` offers."""

import json
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import pandas

from ._annotations import Annotation, Link, Row, Timex
from ._errors import Error
from ._frames import BOUND, DURATION, STRING, make_frame
from ._results import Result

# The fields of Timex, Annotation and Link that are not strings. An Annotation's `value` is apart.
_FIELD_DTYPES = {
    "begin": "Int64",
    "end": "Int64",
    "months": "Int64",
    "earliest": BOUND,
    "latest": BOUND,
    "duration": DURATION,
    "arguments": "object",
    "attributes": "object",
}
# The value types that are not strings.
_VALUE_DTYPES = {"Number": "object", "Coordinate": "object", "Boolean": "boolean"}
_TARGET_FIELDS = ("begin", "end", "text", "type", "value")


class _Table(NamedTuple):
    # The name and dtype of each column.
    columns: list[tuple[str, str]]
    make_rows: Callable[[Result], Sequence[Row]]


class _Column(NamedTuple):
    name: str
    dtype: str
    get_cell: Callable[[Any], Any]


def make_single_frame(result: Result, table_name: str) -> pandas.DataFrame:
    table = _find_table(table_name, [result])
    return make_frame(table.make_rows(result), table.columns)


def make_batch_frame(results: Sequence[Result], table_name: str) -> pandas.DataFrame:
    table = _find_table(table_name, results)
    rows: list[Row] = []
    for index, result in enumerate(results):
        if result.error:
            rows.append((index, *[None] * len(table.columns), result.error))
        else:
            rows += [(index, *row, None) for row in table.make_rows(result)]
    return make_frame(rows, [("document", "int64"), *table.columns, ("error", STRING)])


def _find_table(name: str, results: Sequence[Result]) -> _Table:
    if name == "timexes":
        return _Table(
            _list_columns(Timex._fields, STRING),
            lambda result: result._get_native().make_timex_rows(True),
        )
    if name == "annotations":
        return _Table(_list_columns(Annotation._fields, "object"), attrgetter(name))
    if name == "links":
        return _Table(_list_columns(Link._fields, "object"), attrgetter(name))
    if not results:
        return _Table([], lambda result: [])
    declarations = {
        declaration["name"]: declaration
        for schema in map(json.loads, dict.fromkeys(result._schema_json for result in results))
        for declaration in (*schema.get("types", ()), *schema.get("link_types", ()))
        if not declaration.get("is_timex")
    }
    if name not in declarations:
        names = ", ".join(["timexes", "annotations", "links", *declarations])
        raise Error(f"unknown table '{name}'; expected one of {names}")
    return _make_type_table(declarations[name])


def _list_columns(fields: Sequence[str], value_dtype: str) -> list[tuple[str, str]]:
    dtypes = {**_FIELD_DTYPES, "value": value_dtype}
    return [(name, dtypes.get(name, STRING)) for name in fields]


def _make_type_table(declaration: dict[str, Any]) -> _Table:
    """`declaration` is a type or a link type of the schema."""
    is_link = "roles" in declaration
    columns = []
    if is_link:
        for role in declaration["roles"]:
            columns += _make_target_columns("arguments", role["name"])
    else:
        value_dtype = _VALUE_DTYPES.get(declaration["value_type"], STRING)
        for name, dtype in _list_columns(_TARGET_FIELDS, value_dtype):
            columns.append(_Column(name, dtype, attrgetter(name)))
    for attribute in declaration["attributes"]:
        columns += _make_attribute_columns(attribute["name"], attribute["type"])

    reserved_names = {"document", "error", "rule"}
    names_and_dtypes = []
    for name, dtype, _ in columns:
        while name in reserved_names:
            name += "_attribute"
        reserved_names.add(name)
        names_and_dtypes.append((name, dtype))

    def make_rows(result: Result) -> list[Row]:
        items: list[Annotation | Link] = [*result.annotations, *result.links]
        return [
            (*(column.get_cell(item) for column in columns), item.rule)
            for item in items
            if item.type == declaration["name"]
        ]

    return _Table([*names_and_dtypes, ("rule", STRING)], make_rows)


def _make_attribute_columns(name: str, value_type: str) -> list[_Column]:
    if value_type == "Annotation":
        return _make_target_columns("attributes", name)
    dtype = _VALUE_DTYPES.get(value_type, STRING)
    return [_Column(name, dtype, lambda item: item.attributes.get(name))]


def _make_target_columns(dict_name: str, key: str) -> list[_Column]:
    """Returns the columns for the span at `item.arguments[key]` or `item.attributes[key]`."""

    def make_column(field: str, dtype: str) -> _Column:
        return _Column(
            f"{key}_{field}",
            dtype,
            lambda item: getattr(getattr(item, dict_name).get(key), field, None),
        )

    return [make_column(*column) for column in _list_columns(_TARGET_FIELDS, "object")]
