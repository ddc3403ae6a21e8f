"""Converts arguments to the strings that the library takes. An empty string means absent."""

import os
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any, Protocol

from ._errors import Error


class NumpyScalar(Protocol):
    """Stands for `numpy.datetime64`, so that the annotations do not need numpy."""

    @property
    def dtype(self) -> Any: ...


Path = str | os.PathLike[str]
Time = str | date | float | NumpyScalar
Layers = str | Iterable[str]


def format_path(path: Path | None) -> str:
    if path == "":
        raise Error("pack is an empty string; pass None for the built-in languages")
    return "" if path is None else os.fspath(path)


def parse_layers(layers: Layers | None) -> tuple[str, ...]:
    """A string has the syntax of `--layers`, such as "timex,place"."""
    if isinstance(layers, str):
        return tuple(name.strip() for name in layers.split(",")) if layers else ()
    names = () if layers is None else tuple(layers) if isinstance(layers, Iterable) else (layers,)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"layers must be strings, not {type(name).__name__}")
    return names


def clear_missing(value: Any) -> Any:
    """Returns "" for None, NaN, `pandas.NA` and NaT, and any other value unchanged."""
    # NaN and NaT differ from themselves. A comparison with pandas.NA has no truth value.
    is_missing = (
        value is None
        or type(value).__name__ == "NAType"
        or ((isinstance(value, (date, Real, Decimal)) or _is_datetime64(value)) and value != value)
    )
    return "" if is_missing else value


def format_time(time: Any) -> Any:
    """Formats a creation time like a `dct` field. Returns an unsupported value unchanged."""
    if hasattr(time, "isoformat"):
        return time.isoformat() if time == time else ""
    time = clear_missing(time)
    if _is_datetime64(time):
        return str(time)
    if isinstance(time, (Real, Decimal)) and not isinstance(time, bool):
        # Without an exponent: a column of epoch nanoseconds that has a NaN holds floats.
        return format(Decimal(str(time)), "f")
    return time


def _is_datetime64(value: object) -> bool:
    return type(value).__name__ == "datetime64"
