"""Where the process starts. It takes charge of Ctrl-C before anything slow is imported."""

import gc
import os
import signal
import sys

INTERRUPTED = 130
_YOUNG_OBJECTS = 100_000  # between collections. Starting makes many and no garbage, and the usual is a few hundred


def start() -> int:
    """Run the command and return its exit status."""
    is_heeded = signal.getsignal(signal.SIGINT) is signal.default_int_handler  # a job in the background ignores it

    def on_interrupt(handler: "signal._HANDLER") -> None:
        if is_heeded:
            signal.signal(signal.SIGINT, handler)

    on_interrupt(_leave)
    _stand_in_for_closed_streams()
    gc.set_threshold(_YOUNG_OBJECTS)
    from idiomsmith.cli.main import main

    try:
        on_interrupt(signal.default_int_handler)  # from here on there may be drafts to remove
        status = main()
        on_interrupt(_leave)
    except KeyboardInterrupt:
        status = INTERRUPTED
    if status == INTERRUPTED:
        on_interrupt(signal.SIG_DFL)
        print("interrupted", file=sys.stderr)
    gc.freeze()  # or Python would search everything for garbage as it exits
    return status


def _leave(*_: object) -> None:
    try:
        os.write(2, b"interrupted\n")
    finally:
        os._exit(INTERRUPTED)


def _stand_in_for_closed_streams() -> None:
    """Writing a result fails, as it should. Warnings are dropped, where Python would mix them into the results."""
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")
