from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from web import rig

from idiomsmith.verbs.options import VERBS
from idiomsmith.web.limits import Limits
from idiomsmith.web.worker import Worker

HOLD = "We wait to break the ice."


@pytest.fixture
def busy(monkeypatch):
    """A server with two cores and short queues, its stubs, and a way to ask without waiting for the answer."""
    monkeypatch.setenv("IDIOMSMITH_THREADS", "2")
    smith = rig.Smith()
    with ThreadPoolExecutor(8) as pool, rig.serving(smith, Limits(short_queue=3)) as client:
        yield smith, client, lambda text, **more: pool.submit(client.post, "/v1/find", json={"text": text, **more})


def waiting(client, count):
    rig.until(lambda: client.get("/health").json()["waiting"] == count)


def occupy(smith, ask):
    """Requests that hold the lone worker and both lanes."""
    held = []
    for count in (1, 2, 3):
        held.append(ask(HOLD))
        rig.until(lambda count=count: len(smith.gate.seen) == count)
    return held


def test_a_lone_request_gets_all_the_cores_and_those_beside_it_one_each(busy):
    smith, _, ask = busy
    assert [ask("They break the ice.").result().status_code for _ in range(5)] == [200] * 5
    assert smith.gate.in_lane == [False] * 5
    smith.gate.seen.clear()
    occupy(smith, ask)
    assert smith.gate.in_lane[5:] == [False, True, True]


def test_waiting_requests_fail_alone_and_a_full_queue_says_so(busy):
    smith, client, ask = busy
    held = occupy(smith, ask)
    texts, answers = [f"They {word} and break the ice." for word in ("sing", "explode", "dance")], []
    for text in texts:
        answers.append(ask(text))
        waiting(client, len(answers))

    refused = ask("One more.").result()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")

    smith.gate.released.set()
    assert [answer.result().status_code for answer in (*held, *answers)] == [200, 200, 200, 200, 500, 200]
    assert [answers[at].result().json()["text"] for at in (0, 2)] == texts[::2]
    assert ask("One more.").result().status_code == 200


def test_a_worker_takes_the_oldest_job():
    worker, done = Worker(5), []
    jobs = [worker.submit(lambda at=at: done.append(at)) for at in range(5)]
    worker.start()
    jobs[-1].result(20)
    worker.stop()
    assert done == [0, 1, 2, 3, 4]


def test_long_texts_hold_up_no_short_one(busy):
    smith, client, ask = busy
    long = [ask(HOLD + " And so on." * 200) for _ in range(4)]
    waiting(client, 3)
    assert ask("They break the ice.").result().json()["idioms"]
    assert not any(answer.done() for answer in long)
    smith.gate.released.set()
    assert [answer.result().status_code for answer in long] == [200] * 4


@pytest.mark.parametrize(
    ("verb", "text", "options", "is_short"),
    [
        ("fill", "It was ___. " * 10, {}, True),
        ("fill", "It was ___. " * 10, {"top": 50}, False),
        ("metaphor", "It blew. " * 3, {"top": 50}, False),
        ("idiomize", "She gave up.", {"top": 50}, True),
        ("simplify", "A top-notch one. " * 30, {}, False),
        ("simplify", "A top-notch one. " * 30, {"gloss": True}, True),
        ("simplify", "Nothing is here. " * 100, {"top": 50}, True),
        ("find", "A top-notch one. " * 30, {}, True),
        ("find", "A top-notch one. " * 30, {"discover": True}, False),
    ],
)
def test_the_queue_is_chosen_by_cost(verb, text, options, is_short):
    assert Limits().is_short(rig.LEXICON, VERBS[verb](**options), text) == is_short


def test_a_request_whose_client_left_is_not_run(busy):
    smith, client, ask = busy
    occupy(smith, ask)
    with pytest.raises(httpx.ReadTimeout):
        client.post("/v1/find", json={"text": "They left to break the ice."}, timeout=0.3)
    waiting(client, 0)
    smith.gate.released.set()
    assert ask("They break the ice.").result().status_code == 200
    assert not any("left" in text for text in smith.gate.seen)


def test_32_clients_each_get_their_own_answers(client):
    def ask(number):
        text = f"Client {number} threw in the towel." + " And so on." * (200 * (number % 5 == 0))
        answer = client.post("/v1/simplify", json={"text": text, "top": 1 + number % 2}).json()
        assert answer["output"] == text.replace("threw in the towel", "gave up")
        assert len(answer["edits"][0]["alternatives"]) == number % 2

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(ask, range(128)))
