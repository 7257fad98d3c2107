"""Time the language server's diagnostics as someone types, and watch its memory. docs/language-server.md has figures.

python benchmarks/language_server.py [--page FILE.md] [--edits N]
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import Lexicon

WORDS, WARM_UP = 5000, 50


def seeded_page(chance):
    """Paragraphs of five of the lexicon's examples, one of which has its idiom."""
    examples = [twins(it) for entry in Lexicon.load().entries for sense in entry.senses for it in sense.examples]
    paragraphs = []
    while len(" ".join(paragraphs).split()) < WORDS:
        paragraphs.append(" ".join(pair[at > 0].text for at, pair in enumerate(chance.sample(examples, 5))))
    return "\n\n".join(paragraphs) + "\n"


def edited(text, chance):
    """One more letter before a full stop, so that a paragraph is always new."""
    at = chance.choice([stop.start() for stop in re.finditer(r"\.\s", text)])
    return text[:at] + chance.choice("aeiost") + text[at:]


async def measure(text, edits, chance, folder):
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    client.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: print(params.message, file=sys.stderr))
    await client.start_io(sys.executable, "-m", "idiomsmith", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    (server,), uri = psutil.Process().children(), (folder / "page.md").as_uri()
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 0, text)))
    found = (await published.get()).diagnostics
    assert not any(it.message.startswith("Not checked") for it in found), found[0].message
    waits, memory, processor = [], [], []
    for version in range(1, WARM_UP + edits + 1):
        text = edited(text, chance)
        change = types.TextDocumentContentChangeWholeDocument(text)
        start = time.perf_counter()
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])
        )
        assert (await published.get()).version == version
        waits.append(1000 * (time.perf_counter() - start))
        memory.append(server.memory_info().rss / 1e6)
        processor.append(1000 * sum(server.cpu_times()[:2]))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    waits = waits[WARM_UP:]
    return {
        "words": len(text.split()),
        "diagnostics": len(found),
        "edits": edits,
        "median_ms": statistics.median(waits),
        "p99_ms": statistics.quantiles(waits, n=100)[-1],
        "longest_ms": max(waits),
        "server_cpu_ms_per_edit": (processor[-1] - processor[WARM_UP - 1]) / edits,
        "megabytes_before": memory[WARM_UP - 1],
        "megabytes_after": memory[-1],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page", type=Path, help="Markdown to edit. By default, a seeded page of 5,000 words.")
    parser.add_argument("--edits", type=int, default=1000)
    arguments, chance = parser.parse_args(), random.Random(0)
    text = arguments.page.read_text("utf-8") if arguments.page else seeded_page(chance)
    with tempfile.TemporaryDirectory() as folder:
        figures = asyncio.run(measure(text, arguments.edits, chance, Path(folder)))
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
