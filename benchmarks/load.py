"""Many clients against `idiomsmith serve` with the shipped models: are the answers their own, and is memory level?"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle
from typing import Any

import httpx

from idiomsmith.api import VERBS
from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import Lexicon

Case = tuple[str, str, dict[str, Any]]  # a verb, a text, and the idle server's answer


@contextmanager
def server() -> Iterator[tuple[str, int]]:
    """The address and process id of a server on a free loopback port."""
    command = [sys.executable, "-m", "idiomsmith", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--sentences", type=int, default=96, help="how many different sentences to send")
    flags = parser.parse_args()
    unlimited = httpx.Limits(max_connections=None)
    with (
        server() as (url, pid),
        httpx.Client(base_url=url, trust_env=False, timeout=300, limits=unlimited) as http,
        ThreadPoolExecutor(flags.clients) as pool,
    ):
        cases = [
            (verb, text, http.post(f"/v1/{verb}", json={"text": tagged(text, 0, 0)}).raise_for_status().json())
            for verb, text in questions(flags.sentences)
        ]
        print("seconds  resident MB  waiting  health ms")
        start = time.monotonic()
        clients = [pool.submit(run_client, http, at + 1, cases, start + flags.seconds) for at in range(flags.clients)]
        for step in range(13):
            time.sleep(max(0, start + flags.seconds * step / 12 - time.monotonic()))
            health = http.get("/health")
            waiting, delay = health.json()["waiting"], 1000 * health.elapsed.total_seconds()
            print(f"{time.monotonic() - start:7.1f}  {megabytes(pid):11.1f}  {waiting:7}  {delay:9.0f}", flush=True)
        outcomes = [outcome for client in clients for outcome in client.result()]
        elapsed = time.monotonic() - start
    statuses, seconds = Counter(status for status, _ in outcomes), sorted(seconds for _, seconds in outcomes)
    print(f"{flags.clients} clients, {len(outcomes)} requests, {len(outcomes) / elapsed:.1f} a second")
    print(f"latency: median {statistics.median(seconds):.2f} s, slowest {seconds[-1]:.2f} s")
    print("outcomes:", dict(statuses))
    return int(bool(statuses.keys() - {"200", "503"}))


if __name__ == "__main__":
    sys.exit(main())
