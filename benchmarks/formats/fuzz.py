"""Give the readers damaged files, with stand-in networks, and print each kind of fault once.

    PYTHONPATH=tests python benchmarks/formats/fuzz.py [SYNTAX...] [--seconds 600] [--seed 0]

A SYNTAX is one of --syntax, or `table`. A fault is an exception other than a refusal, a repeated snippet whose cost
grows faster than its size, or what the format's file in fuzzers/ names. The seconds are of processor time, for each.
"""

import argparse
import gc
import logging
import time
import traceback
from collections import Counter
from contextlib import suppress
from random import Random

import planted
import stubs
from fuzzers import documents, docx, strings, tables

from idiomsmith import Idiomsmith
from idiomsmith.editor import Editor
from idiomsmith.errors import InputError

ATTEMPTS = {
    **dict.fromkeys(planted.BLOCKS, documents.attempt),
    "docx": docx.attempt,
    **dict.fromkeys(strings.NOISE, strings.attempt),
    "table": tables.attempt,
}


def main() -> None:
    """Fuzz the formats by turns, until each has had its time or Ctrl-C is pressed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("syntaxes", nargs="*", default=list(ATTEMPTS))
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := set(arguments.syntaxes) - set(ATTEMPTS):
        parser.error(f"there is no fuzzer for {', '.join(sorted(unknown))}; choose from {', '.join(ATTEMPTS)}")
    logging.disable()
    editor = Editor(smith=Idiomsmith(networks=stubs.NETWORKS))
    editor.simplify(planted.P)
    gc.freeze()  # or collections would show as cost
    choose, faults = Random(arguments.seed), set()
    spent, tried, refused = dict.fromkeys(arguments.syntaxes, 0.0), Counter(), Counter()
    with suppress(KeyboardInterrupt):
        while spent[syntax := min(spent, key=spent.get)] < arguments.seconds:
            start = time.process_time()
            try:
                ATTEMPTS[syntax](editor, syntax, choose)
            except InputError:
                refused[syntax] += 1
            except Exception as error:
                if (place := f"{syntax}: {traceback.extract_tb(error.__traceback__)[-1]}") not in faults:
                    faults.add(place)
                    print(f"{place}: {error!r}", *getattr(error, "__notes__", ()), flush=True)
            spent[syntax] += time.process_time() - start
            tried[syntax] += 1
    for syntax, seconds in spent.items():
        print(f"{syntax}: {tried[syntax]:,} files in {seconds:.0f} s, of which {refused[syntax]:,} were refused")


if __name__ == "__main__":
    main()
