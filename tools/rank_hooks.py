#!/usr/bin/env python3
"""Measure how much the written packs use each hook, and write stdlib/hook_usage.tsv.

    tools/rank_hooks.py BINARY

`timesmith new` ranks its to-do list by that file. Each sentence of tests/meanings is explained
with its language's pack. An annotation uses a hook if the hook is in its derivation.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MEANINGS = ROOT / "tests/meanings"
HEADER = """\
# How much the written packs use each hook. tools/rank_hooks.py writes this file.
# Columns: the hook; the percentage of the annotations in tests/meanings whose derivation has it,
# as a mean over {language_count} languages; the number of their packs that fill it.
"""


def read_rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def list_patterns(paths: list[Path]) -> set[str]:
    texts = (path.read_text(encoding="utf-8") for path in paths)
    return {
        name
        for text in texts
        for name in re.findall(r"^(?:EXTEND )?PATTERN (\w+)", text, re.MULTILINE)
    }


def measure_usage(binary: str, language: str) -> dict[str, float]:
    """Return the percentage of the language's annotations that use each named pattern."""
    text = "\n\n".join(
        re.sub(r"[][]", "", row[1]) for row in read_rows(MEANINGS / f"{language}.tsv")
    )
    command = [
        binary,
        "explain",
        "-",
        "--lang",
        language,
        "--domain",
        "colloquial",
        "--dct",
        "2022-05-18T10:30",
    ]
    output = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", check=True
    ).stdout
    derivations = [
        block for block in output.split("\nOther matches")[0].split("\n\n") if block.startswith("[")
    ]
    counts = Counter(
        name for block in derivations for name in set(re.findall(r"[├└] %(\w+)", block))
    )
    return {name: 100 * count / len(derivations) for name, count in counts.items()}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    languages = sorted(path.stem for path in MEANINGS.glob("??.tsv"))
    hooks = list_patterns(list((ROOT / "stdlib").glob("*.rules")))
    percentages = dict.fromkeys(hooks, 0.0)
    pack_counts: Counter[str] = Counter()
    for language in languages:
        filled_hooks = hooks & list_patterns(list((ROOT / "languages" / language).glob("*.rules")))
        pack_counts.update(filled_hooks)
        usage = measure_usage(sys.argv[1], language)
        for hook in filled_hooks:
            percentages[hook] += usage.get(hook, 0) / len(languages)
    ranking = sorted(
        pack_counts, key=lambda hook: (-round(percentages[hook], 2), -pack_counts[hook], hook)
    )
    rows = "".join(f"{hook}\t{percentages[hook]:.2f}\t{pack_counts[hook]}\n" for hook in ranking)
    (ROOT / "stdlib/hook_usage.tsv").write_text(
        HEADER.format(language_count=len(languages)) + rows, encoding="utf-8"
    )


if __name__ == "__main__":
    main()
