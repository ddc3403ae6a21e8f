"""Tags a column of a Spark DataFrame, in Arrow batches."""

from collections.abc import Sequence
from itertools import accumulate

import pyarrow as pa
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_type

from ._annotations import Timex
from ._arrow_layers import LayerFields
from ._native import NativeResult
from ._tagger import Tagger, format_exhausted_rule

# In the order of Timex, with `seconds` for its duration. Bounds are strings, because Spark's
# toPandas() converts timestamps to datetime64[ns], which holds only the years 1678 to 2261.
_TIMEX = pa.struct(
    [
        *[(name, pa.int32()) for name in ("begin", "end")],
        *[(name, pa.string()) for name in Timex._fields[2 : Timex._fields.index("months")]],
        ("months", pa.int64()),
        ("seconds", pa.float64()),
        ("attributes", pa.map_(pa.string(), pa.string())),
    ]
)
_BASE_FIELDS = [("timexes", pa.list_(_TIMEX)), ("error", pa.string()), ("error_code", pa.string())]


def _get_error(result: NativeResult) -> str | None:
    if rule := result.exhausted_rule:
        return format_exhausted_rule(rule)
    return result.error or None


def _make_timex_array(batch: Sequence[NativeResult]) -> pa.Array:
    row_lists = [result.make_timex_rows(True) for result in batch]
    rows = [row for row_list in row_lists for row in row_list]
    columns = list(zip(*rows, strict=True)) or [()] * _TIMEX.num_fields
    seconds = _TIMEX.get_field_index("seconds")
    columns[seconds] = tuple(None if d is None else d.total_seconds() for d in columns[seconds])
    for index in map(_TIMEX.get_field_index, ("earliest", "latest")):
        columns[index] = pa.array(columns[index], pa.timestamp("s")).cast(pa.string())
    return pa.ListArray.from_arrays(
        pa.array(accumulate(map(len, row_lists), initial=0), pa.int32()),
        pa.StructArray.from_arrays(
            [pa.array(column, field.type) for column, field in zip(columns, _TIMEX, strict=True)],
            fields=list(_TIMEX),
        ),
        mask=pa.array([bool(result.error) for result in batch], pa.bool_()),
    )


def _make_result_array(
    batch: Sequence[NativeResult], layer_fields: LayerFields, result_type: pa.StructType
) -> pa.Array:
    errors = list(map(_get_error, batch))
    codes = [r.error_code or ("limit_exceeded" if r.exhausted_rule else None) for r in batch]
    layer_arrays, range_errors = layer_fields.make_arrays(batch)
    for index, message in range_errors.items():
        errors[index], codes[index] = message, "limit_exceeded"
    arrays = [_make_timex_array(batch), pa.array(errors, pa.string()), pa.array(codes, pa.string())]
    return pa.StructArray.from_arrays([*arrays, *layer_arrays], fields=list(result_type))


def _cast_to_bytes(column: Column | str | None) -> Column:
    """Spark's strings need not be UTF-8, and one that is not must fail only its own row."""
    expression = functions.col(column) if isinstance(column, str) else functions.lit(column)
    return expression.cast("string").cast("binary")


def with_timexes(
    frame: DataFrame,
    text: Column | str = "text",
    *,
    dct: Column | str | None = None,
    lang: Column | str | None = None,
    domain: Column | str | None = None,
    tagger: Tagger | None = None,
    output: str = "tagged",
) -> DataFrame:
    """Adds the column `output`: a struct of `timexes`, `error` and `error_code`.

    The struct also has `annotations` and `links` if the tagger's layers declare such types.
    `text`, `dct`, `lang` and `domain` are columns. `tagger` has the defaults for their nulls, the
    layers, and any pack of your own, which is sent to the workers.
    """
    tagger = tagger or Tagger()
    layer_fields = LayerFields(tagger.schema, tagger.layers)
    result_type = pa.struct([*_BASE_FIELDS, *layer_fields.fields])
    # A worker unpickles a broadcast value once, and keeps it for all its batches and tasks.
    shared = frame.sparkSession.sparkContext.broadcast(tagger)

    def timesmith(texts: pa.Array, dcts: pa.Array, langs: pa.Array, domains: pa.Array) -> pa.Array:
        columns = (column.to_pylist() for column in (texts, dcts, langs, domains))
        documents = [(*row, None, None, None, False, None) for row in zip(*columns, strict=True)]
        # Spark runs a task for each core already.
        batch = shared.value._native.tag_many(documents, 1, True)
        return _make_result_array(batch, layer_fields, result_type)

    udf = functions.arrow_udf(timesmith, from_arrow_type(result_type))
    return frame.withColumn(output, udf(*map(_cast_to_bytes, (text, dct, lang, domain))))
