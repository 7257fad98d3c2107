import threading
import time

import pytest

from idiomsmith.lanes import in_lanes, is_lane


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setenv("IDIOMSMITH_THREADS", "3")


def test_items_run_together_and_come_back_in_order():
    together = threading.Barrier(3, timeout=20)

    def work(number):
        together.wait()
        time.sleep(0.01 * (2 - number % 3))
        return number, is_lane()

    assert list(in_lanes(work, range(30), lambda: True)) == [(number, True) for number in range(30)]


def test_every_result_is_given_before_a_read_that_may_block():
    events = []

    def items():
        for number in range(5):
            events.append(f"read {number}")
            yield number

    for number in in_lanes(int, items(), lambda: events[-1] in ("read 0", "read 1")):
        events.append(f"got {number}")
    assert ", ".join(events) == "read 0, read 1, read 2, got 0, got 1, got 2, read 3, got 3, read 4, got 4"


@pytest.mark.parametrize("read", [str, int], ids=["in the work", "in the reading"])
def test_a_fault_comes_after_the_results_before_it(read):
    results = in_lanes(int, map(read, "12x4"), lambda: True)
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(ValueError, match="x"):
        next(results)


def test_it_reads_only_a_little_ahead():
    source = iter(range(1000))
    next(in_lanes(int, source, lambda: True))
    assert next(source) < 20
