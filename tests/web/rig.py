"""The six verbs over a five-entry lexicon and stub networks, and a real server around them."""

import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import stubs

from idiomsmith.api import Idiomsmith
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.schema import read_entries
from idiomsmith.models.choices import Choices
from idiomsmith.models.guide import Guide
from idiomsmith.models.onnx.encoders import Tagged
from idiomsmith.verbs.resources import Resources
from idiomsmith.web import server
from idiomsmith.web.app import create_app


class Retriever(stubs.Retriever):
    folder = Path(__file__)  # not a folder, so the index of senses is never stored

    def usage(self):
        return {}

    def tag(self, words):
        return Tagged(np.zeros((len(words), 3)), np.ones((len(words), 1)), [(at, at + 1) for at in range(len(words))])


class Generator(stubs.Generator):
    def score(self, prompt, phrases):
        return [-30.0 if "tension" in phrase or "first" in phrase else -1.0 for phrase in phrases]

    def choices(self, phrases):
        phrases = set(phrases)
        kept = sorted(phrases & {"danced", "howled", "sang"} or phrases)
        return Choices((phrase, [at]) for at, phrase in enumerate(kept))

    def guide(self, verb, answers):
        return Guide({}, answers)

    def search(self, prompt, choices, width, allowed=lambda _: True, steer=None):
        bonuses = steer(np.zeros(1)) if steer else np.zeros(len(choices.listed))
        found = [phrase for phrase, bonus in zip(choices.listed, bonuses, strict=True) if bonus > -np.inf]
        return [(phrase, -1 - at / 10) for at, phrase in enumerate(filter(allowed, found))]


class Detector(stubs.Detector):
    """Fails on the word `explode`, and on the word `wait` waits until it is released."""

    def __init__(self):
        self.held, self.released, self.seen = threading.Event(), threading.Event(), []

    def log_odds(self, context, about):
        self.seen.append(context.text)
        if "explode" in context.text:
            raise RuntimeError(context.text)
        if "wait" in context.text:
            self.held.set()
            self.released.wait(20)
        return super().log_odds(context, about)


class Smith(Idiomsmith):
    """Serves as its own bundle of models."""

    def __init__(self, model=None, lexicon=None, device="cpu"):
        self.gate, self.batches = Detector(), []
        self._resources = Resources(Lexicon(read_entries(Path(__file__).with_name("lexicon.toml"), own=False)), self)

    def detector(self, verb=None):
        return self.gate

    def retriever(self, verb=None):
        return Retriever()

    def generator(self, verb=None):
        return Generator()

    def batch(self, verb, texts, **options):
        self.batches.append(texts := list(texts))
        return super().batch(verb, iter(texts), **options)


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


@contextmanager
def serving(smith, limits=None):
    """A client of a server on a free loopback port."""
    with server.listen("127.0.0.1", 0) as listener:
        running, url = server.create(create_app(smith, limits)), server.url(listener)
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url, trust_env=False, timeout=20) as client:
                until(lambda: running.started)
                yield client
        finally:
            smith.gate.released.set()
            running.should_exit = True
            thread.join()
