from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SAMPLES = Path(__file__).parents[2] / "samples"
DEALS_PACK = Path(__file__).parents[2] / "tests/packs/deals"
DEAL_TEXT = "Zoë paid $8.2bn in Athens, due after 3 May 2021."
RELEASED = Path(__file__).parents[2] / "tests/released/0.1"


def run_released_example(name: str, **variables: Any) -> dict[str, Any]:
    """Runs an example from the manual of version 0.1, and returns its variables."""
    exec((RELEASED / "examples" / name).read_text(), variables)
    return variables


def read_corpus(directory: Path) -> list[dict[str, Any]]:
    """The text and creation time of each TimeML file below a directory."""
    documents = []
    for file in sorted(directory.rglob("*.tml")):
        root = ElementTree.parse(file)
        text, time = root.find("TEXT"), root.find("DCT/TIMEX3")
        assert text is not None
        dct = None if time is None else time.get("value")
        documents.append({"text": "".join(text.itertext()), "dct": dct})
    return documents
