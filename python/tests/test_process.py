"""Signals, interpreter shutdown and fork, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

PRELUDE = """
import os, signal, sys, threading, time
import timesmith

tagger = timesmith.Tagger(dct="2021-03-10", engine="vm")
# Tagging all of it would take far longer than the timeout of run_script.
endless_batch = ["May we see the mill. " * 50_000] * 500_000

def start_when_gil_is_released(function):
    sys.setswitchinterval(1000)
    lock = threading.Lock()
    with lock:
        threading.Thread(target=lambda: lock.acquire() and function(), daemon=True).start()
"""


def run_script(script: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-W", "ignore", "-c", PRELUDE + script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    "call",
    [
        "tagger.tag_many(endless_batch, threads=1)",
        "tagger.tag_many(endless_batch, threads=2)",
        # Opening a FIFO that has no writer blocks forever.
        "timesmith.evaluate(sys.argv[1])",
    ],
)
def test_sigint_interrupts_a_long_call(call: str, tmp_path: Path) -> None:
    process = run_script(
        f"""
os.mkfifo(sys.argv[1])
try:
    start_when_gil_is_released(lambda: os.kill(os.getpid(), signal.SIGINT))
    {call}
except KeyboardInterrupt:
    print(tagger.tag("yesterday")[0].value)
    sys.exit(3)
""",
        tmp_path / "gold.tml",
    )
    assert (process.returncode, process.stdout, process.stderr) == (3, "2021-03-09\n", "")


@pytest.mark.parametrize(
    "call",
    [
        'tagger.tag("It shut on Friday.", dct=1615386600)',
        "tagger.tag_many(endless_batch)",
        'timesmith.check("en")',
    ],
)
def test_exits_cleanly_while_daemon_threads_are_in_a_call(call: str) -> None:
    process = run_script(
        f"""
def call_forever():
    while True:
        {call}

for _ in range(2):
    threading.Thread(target=call_forever, daemon=True).start()
time.sleep(0.3)
print("done")
sys.exit(3)
"""
    )
    assert (process.returncode, process.stdout, process.stderr) == (3, "done\n", "")


def test_a_forked_child_tags_while_threads_of_the_parent_hold_locks() -> None:
    process = run_script(
        """
# A tagger holds a mutex while it loads a language, which takes long without a cache.
os.environ["TIMESMITH_CACHE"] = "/dev/null/cache"
tagger = timesmith.Tagger(dct="2021-03-10", engine="vm")
loader = threading.Thread(
    target=lambda: [tagger.tag("1999", lang=lang) for lang in ("fi", "cs", "hu")]
)
loader.start()
threading.Thread(target=tagger.tag_many, args=(["in 1999"] * 2_000_000,), daemon=True).start()
statuses = set()
while loader.is_alive() or not statuses:
    if (pid := os.fork()) == 0:
        signal.alarm(60)
        os._exit(tagger.tag("gestern", lang="de")[0].value != "2021-03-09")
    statuses.add(os.waitpid(pid, 0)[1])
print(statuses)
"""
    )
    assert (process.returncode, process.stdout, process.stderr) == (0, "{0}\n", "")
