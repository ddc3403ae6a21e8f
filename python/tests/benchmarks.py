"""Times the package against the command. docs/performance.md tells how to run it."""

import argparse
import itertools
import json
import math
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from corpus import SAMPLES, read_corpus

import timesmith


class Seconds(NamedTuple):
    wall: float
    # Of this process and its finished children. A busy machine disturbs it less.
    cpu: float


def clocks() -> Seconds:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Seconds(time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime)


def best_seconds(runs: dict[str, Callable[[], object]], rounds: int) -> dict[str, Seconds]:
    """The runs take turns, so that a busy spell does not fall on one alone."""
    best = dict.fromkeys(runs, Seconds(math.inf, math.inf))
    for _, name in itertools.product(range(rounds), runs):
        start = clocks()
        runs[name]()
        best[name] = Seconds(
            *(min(b, e - s) for b, s, e in zip(best[name], start, clocks(), strict=True))
        )
    return best


def time_batches(lines: Path, megabytes: float, rounds: int) -> None:
    documents = [timesmith.Document(**json.loads(line)) for line in lines.open()]
    halves = (documents[::2], documents[1::2])
    tagger = timesmith.Tagger()
    command = [os.environ.get("TIMESMITH", "timesmith"), "tag", str(lines), "--threads", "1"]

    def batch(part: list[timesmith.Document]) -> list[timesmith.Result]:
        return tagger.tag_many(part, threads=1)

    with ThreadPoolExecutor(2) as pool:
        runs: dict[str, Callable[[], object]] = {
            "command": lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
            "python/batch": lambda: batch(documents),
            "python/batch/every_timex_read": lambda: sum(map(len, batch(documents))),
            "python/batch/two_python_threads": lambda: list(pool.map(batch, halves)),
        }
        best = best_seconds(runs, rounds)
    for name, seconds in best.items():
        wall, cpu = (
            f"{megabytes / own:8.1f} MB/s {other / own:4.0%}"
            for own, other in zip(seconds, best["command"], strict=True)
        )
        print(f"{name:34}{wall}, and by CPU time{cpu}")


def time_short_calls(rounds: int) -> None:
    calls = 2000

    def run() -> None:
        for _ in range(calls):
            timesmith.tag("The plant shut last Tuesday.", dct="2021-03-10")[0]

    seconds = best_seconds({"": run}, rounds)[""].cpu
    print(f"{'python/one_sentence':34}{seconds / calls * 1e6:8.1f} microseconds")


def time_spark(lines: Path, megabytes: float, rounds: int) -> None:
    from local_cluster import start_cluster
    from pyspark.sql import functions

    from timesmith.spark import with_timexes

    cores = 2
    spark = start_cluster(executors=cores)
    frame = spark.read.schema("text string, dct string").json(str(lines)).repartition(cores).cache()
    tagged = with_timexes(frame, dct="dct")

    def count() -> Any:
        return tagged.select(functions.sum(functions.size("tagged.timexes"))).collect()

    count()
    seconds = best_seconds({"": count}, rounds)[""].wall
    print(f"{'spark/each_core':34}{megabytes / seconds / cores:8.1f} MB/s")
    spark.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=SAMPLES / "en/news")
    parser.add_argument("--megabytes", type=float, default=30)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--spark", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        lines, size = Path(directory) / "input.jsonl", 0
        with lines.open("w") as file:
            for document in itertools.cycle(read_corpus(options.corpus)):
                file.write(json.dumps(document, ensure_ascii=False) + "\n")
                size += len(document["text"].encode())
                if size >= options.megabytes * 1e6:
                    break
        if size == 0:
            parser.error(f"{options.corpus} has no TimeML text")
        time_batches(lines, size / 1e6, options.rounds)
        time_short_calls(options.rounds)
        if options.spark:
            time_spark(lines, size / 1e6, options.rounds)


if __name__ == "__main__":
    main()
