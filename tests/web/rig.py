"""The six verbs over a small lexicon and stub networks, and a real server around them."""

import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import stubs

from idiomsmith.api import Idiomsmith
from idiomsmith.lanes import is_lane
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.schema import read_entries
from idiomsmith.models.protocols import Networks
from idiomsmith.web import server
from idiomsmith.web.app import create_app

LEXICON = Lexicon(read_entries(Path(__file__).with_name("lexicon.toml"), own=False))


class Generator(stubs.Generator):
    def score(self, prompt, phrases):
        unfit = "green door" in str(prompt)
        return [-99.0 if unfit or "tension" in phrase or "first" in phrase else -1.0 for phrase in phrases]

    def choices(self, phrases):
        phrases = set(phrases)
        return super().choices(phrases & {"danced", "howled", "sang"} or phrases)


class Detector(stubs.Detector):
    """Fails on the word `explode`, and on the word `wait` waits until it is released."""

    def __init__(self):
        self.held, self.released, self.seen, self.in_lane = threading.Event(), threading.Event(), [], []

    def judge(self, context, about):
        self.in_lane.append(is_lane())
        self.seen.append(context.text)
        if "explode" in context.text:
            raise RuntimeError(context.text)
        if "wait" in context.text:
            self.held.set()
            self.released.wait(20)
        return super().judge(context, about)


class Smith(Idiomsmith):
    """`gate` is its detector."""

    def __init__(self):
        self.gate = Detector()
        super().__init__(lexicon=LEXICON, networks=Networks(self.gate, stubs.Retriever(), Generator()))


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


@contextmanager
def serving(smith, limits=None, hosts=None):
    """A client of a server on a free loopback port."""
    with server.listen("127.0.0.1", 0) as listener:
        running, url = server.create(create_app(smith, limits, hosts=hosts), limits), server.url(listener)
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url, trust_env=False, timeout=20) as client:
                until(lambda: running.started)
                yield client
        finally:
            if isinstance(smith, Smith):
                smith.gate.released.set()
            running.should_exit = True
            thread.join()
