"""Many clients against `idiomsmith serve` with the shipped models: are the answers their own, and is memory level?

With --against, the same requests then go to the server of another git revision, and the two rates are compared.
"""

import argparse
import io
import os
import random
import re
import statistics
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from typing import Any

import httpx

from idiomsmith.api import VERBS
from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import Lexicon

ROOT = Path(__file__).parents[1]
WARM_UP_SECONDS = 3
Case = tuple[str, str, dict[str, Any]]  # a verb, a text, and the idle server's answer


@contextmanager
def server(source: Path = ROOT / "src") -> Iterator[tuple[str, int]]:
    """The address and process id of a server on a free loopback port."""
    environment = os.environ | {"PYTHONPATH": str(source)}
    command = [sys.executable, "-m", "idiomsmith", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        log = process.stderr or ()
        try:
            for line in log:
                sys.stderr.write(line)
                if found := re.match(r"Serving at (\S+)", line):
                    break
            else:
                raise SystemExit("the server did not start; see its message above")
            threading.Thread(target=sys.stderr.writelines, args=(log,), daemon=True).start()
            yield found[1], process.pid
        finally:
            process.terminate()
            process.wait()


def megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6


def questions(number: int) -> Iterator[tuple[str, str]]:
    """The verbs in turn, on the lexicon's examples."""
    examples = [example for entry in Lexicon.load().entries for sense in entry.senses for example in sense.examples]
    for verb, example in zip(cycle(VERBS), random.Random(0).sample(examples, number)):
        figurative, plain = twins(example)
        marked = {"idiomize": f"[[{plain.phrase}]]", "fill": "___", "metaphor": plain.phrase}
        yield verb, plain.left + marked[verb] + plain.right if verb in marked else figurative.text


def tagged(text: str, client: int, number: int) -> str:
    """Unique to one request. The tag is a paragraph of its own, which the models do not read."""
    return f"{text}\n\n{client:04}{number:06}"


def run_client(http: httpx.Client, client: int, cases: list[Case], deadline: float) -> list[tuple[str, float]]:
    """Each request's outcome and seconds."""
    outcomes, choose = [], random.Random(client).choice
    for number in count(1):
        if (start := time.monotonic()) >= deadline:
            break
        verb, text, idle = choose(cases)
        old, new = tagged("", 0, 0), tagged("", client, number)
        expected = idle | {name: idle[name].replace(old, new) for name in ("text", "output") if name in idle}
        try:
            response = http.post(f"/v1/{verb}", json={"text": tagged(text, client, number)})
        except httpx.TransportError as error:
            outcomes.append((type(error).__name__, time.monotonic() - start))
            break
        wrong = response.status_code == 200 and response.json() != expected
        outcomes.append(("wrong answer" if wrong else str(response.status_code), time.monotonic() - start))
        time.sleep(int(response.headers.get("Retry-After", 0)))
    return outcomes


@contextmanager
def source_of(revision: str) -> Iterator[Path]:
    """A copy of the package as it was at a revision."""
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", revision, "src"])
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder, "src")


def measure(source: Path, asked: list[tuple[str, str]], clients: int, seconds: float) -> tuple[float, bool]:
    """Right answers a second, and whether every request got its own answer or was told to wait."""
    unlimited = httpx.Limits(max_connections=None)
    with (
        server(source) as (url, pid),
        httpx.Client(base_url=url, trust_env=False, timeout=300, limits=unlimited) as http,
        ThreadPoolExecutor(clients) as pool,
    ):
        cases = [
            (verb, text, http.post(f"/v1/{verb}", json={"text": tagged(text, 0, 0)}).raise_for_status().json())
            for verb, text in asked
        ]
        warm = time.monotonic() + WARM_UP_SECONDS  # the first load opens the graphs for one core each
        list(pool.map(lambda at: run_client(http, at + 1, cases, warm), range(clients)))
        print("seconds  resident MB  waiting  health ms")
        start = time.monotonic()
        running = [pool.submit(run_client, http, at + 1, cases, start + seconds) for at in range(clients)]
        for step in range(13):
            time.sleep(max(0, start + seconds * step / 12 - time.monotonic()))
            health = http.get("/health")
            waiting, delay = health.json()["waiting"], 1000 * health.elapsed.total_seconds()
            print(f"{time.monotonic() - start:7.1f}  {megabytes(pid):11.1f}  {waiting:7}  {delay:9.0f}", flush=True)
        outcomes = [outcome for client in running for outcome in client.result()]
        elapsed = time.monotonic() - start
    statuses, waits = Counter(status for status, _ in outcomes), sorted(wait for _, wait in outcomes)
    print(f"{clients} clients, {len(outcomes)} requests, {statuses['200'] / elapsed:.1f} answers a second")
    print(f"latency: median {statistics.median(waits):.2f} s, slowest {waits[-1]:.2f} s")
    print("outcomes:", dict(statuses))
    return statuses["200"] / elapsed, statuses.keys() <= {"200", "503"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--sentences", type=int, default=96, help="how many different sentences to send")
    parser.add_argument("--against", metavar="REVISION", help="a git revision to measure too, with its own models")
    flags = parser.parse_args()
    asked = list(questions(flags.sentences))
    rate, is_sound = measure(ROOT / "src", asked, flags.clients, flags.seconds)
    if flags.against:
        print(f"\n{flags.against}:")
        with source_of(flags.against) as source:
            other, _ = measure(source, asked, flags.clients, flags.seconds)
        print(f"\n{rate:.1f} answers a second, {rate / other:.2f} times the {other:.1f} of {flags.against}")
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
