import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from corpus import SAMPLES, read_corpus


@pytest.fixture(scope="session")
def command() -> Callable[..., list[Any]]:
    """Runs `timesmith` on documents, and gives each JSON value that it prints."""

    def run(*arguments: str | Path, documents: list[dict[str, Any]] | None = None) -> list[Any]:
        lines = "".join(json.dumps(document) + "\n" for document in documents or [])
        program = os.environ.get("TIMESMITH", "timesmith")
        process = subprocess.run([program, *arguments], input=lines, capture_output=True, text=True)
        assert process.returncode in (0, 1), process.stderr
        return list(map(json.loads, process.stdout.splitlines() if documents else [process.stdout]))

    return run


@pytest.fixture(scope="session")
def samples() -> list[dict[str, Any]]:
    """The sample corpus in every language and domain, as input for `tag`."""
    documents = []
    for directory in sorted(SAMPLES.glob("*/*/")):
        settings = {"lang": directory.parent.name, "domain": directory.name}
        documents += [{**document, **settings} for document in read_corpus(directory)]
    assert len({document["lang"] for document in documents}) > 1
    return documents


@pytest.fixture
def own_pack(tmp_path: Path) -> Path:
    directory = tmp_path / "mine"
    directory.mkdir()
    (directory / "pack.rules").write_text(
        'EXTENDS "en"\n'
        'RULENAME="launch", EXTRACTION="launch day",\n'
        '  NORM_VALUE="year(1969) & month(7) & day(16)",\n'
        '  EXAMPLE="It was [launch day]." = 1969-07-16\n'
    )
    return directory
