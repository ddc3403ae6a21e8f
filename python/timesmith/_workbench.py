"""Checks and scores packs."""

import json
import os
from typing import Any

from . import _native
from ._arguments import Layers, Path, Time, format_path, format_time, parse_layers


def check(pack: Path) -> list[dict[str, Any]]:
    """Every error and warning of a pack, as `timesmith check --json` lists them."""
    diagnostics: list[dict[str, Any]] = json.loads(_native.check(format_path(pack)))
    return diagnostics


def evaluate(
    *gold: Path,
    pack: Path | None = None,
    lang: str | None = None,
    domain: str | None = None,
    dct: Time | None = None,
    errors: bool = False,
    layers: Layers | None = None,
) -> dict[str, Any]:
    """Scores against gold files and directories, as `timesmith eval --json` does.

    With `errors`, the report also lists each disagreement. Gold that cannot be read raises Error.
    """
    paths = [os.fspath(path) for path in gold]
    report: dict[str, Any] = json.loads(
        _native.evaluate(
            paths,
            format_path(pack),
            lang or "",
            domain or "",
            format_time(dct),
            errors,
            parse_layers(layers),
        )
    )
    return report
