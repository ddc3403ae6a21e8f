"""Builds pandas DataFrames whose dtypes do not depend on the rows."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import numpy
import pandas

_PANDAS_MAJOR = int(pandas.__version__.split(".")[0])
_NAT = -(2**63)
_MICROSECOND = timedelta(microseconds=1)

# Stand-ins for the dtypes that depend on the version of pandas.
STRING = "str" if _PANDAS_MAJOR >= 3 else "object"
# The values are seconds since 1970.
BOUND = "bound"
DURATION = "duration"


def make_frame(
    rows: Sequence[tuple[Any, ...]], columns: Sequence[tuple[str, str]]
) -> pandas.DataFrame:
    """`columns` has the name and dtype of each element of a row."""
    value_lists = list(zip(*rows, strict=True)) or [()] * len(columns)
    return pandas.DataFrame(
        {
            name: _make_column(values, dtype)
            for (name, dtype), values in zip(columns, value_lists, strict=True)
        }
    )


def _make_column(values: Sequence[Any], dtype: str) -> pandas.Series:
    if dtype == BOUND:
        return _make_bound_column(values)
    if dtype == DURATION:
        return _make_duration_column(values)
    return pandas.Series(values, dtype=dtype)


def _make_bound_column(seconds: Sequence[int | None]) -> pandas.Series:
    ordinals = numpy.array([_NAT if value is None else value for value in seconds], "int64")
    if _PANDAS_MAJOR >= 2:
        return pandas.Series(ordinals.view("datetime64[s]"))
    # The datetime64 of pandas 1 holds only the years 1678 to 2261.
    return pandas.Series(pandas.arrays.PeriodArray(ordinals, dtype=pandas.PeriodDtype("S")))


def _make_duration_column(durations: Sequence[timedelta | None]) -> pandas.Series:
    if _PANDAS_MAJOR < 2:
        # The timedelta64 of pandas 1 holds only 292 years.
        return pandas.Series(durations, dtype="object")
    counts = (_NAT if duration is None else duration // _MICROSECOND for duration in durations)
    microseconds = numpy.array([count if count < 2**63 else _NAT for count in counts], "int64")
    return pandas.Series(microseconds.view("timedelta64[us]"))
