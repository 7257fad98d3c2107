from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from web import rig

from idiomsmith.web.limits import Limits

HOLD = "We wait to break the ice."


@pytest.fixture
def busy():
    """A server with short queues, its stubs, and a way to ask without waiting for the answer."""
    smith = rig.Smith()
    with ThreadPoolExecutor(8) as pool, rig.serving(smith, Limits(short_queue=3)) as client:
        yield smith, client, lambda text: pool.submit(client.post, "/v1/find", json={"text": text})


def waiting(client, count):
    rig.until(lambda: client.get("/health").json()["waiting"] == count)


def test_waiting_requests_go_in_turn_and_fail_alone_and_a_full_queue_says_so(busy):
    smith, client, ask = busy
    first = ask(HOLD)
    assert smith.gate.held.wait(20)
    texts, answers = [f"They {word} and break the ice." for word in ("sing", "explode", "dance")], []
    for text in texts:
        answers.append(ask(text))
        waiting(client, len(answers))

    refused = ask("One more.").result()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")

    smith.gate.released.set()
    assert [answer.result().status_code for answer in (first, *answers)] == [200, 200, 500, 200]
    assert [answers[at].result().json()["text"] for at in (0, 2)] == texts[::2]
    assert smith.gate.seen[1:] == texts
    assert ask("One more.").result().status_code == 200


def test_a_long_text_holds_up_no_short_one(busy):
    smith, _, ask = busy
    long = ask(HOLD + " And so on." * 200)
    assert smith.gate.held.wait(20)
    assert ask("They break the ice.").result().json()["idioms"]
    assert not long.done()
    smith.gate.released.set()
    assert long.result().status_code == 200


def test_a_request_whose_client_left_is_not_run(busy):
    smith, client, ask = busy
    ask(HOLD)
    assert smith.gate.held.wait(20)
    with pytest.raises(httpx.ReadTimeout):
        client.post("/v1/find", json={"text": "They left to break the ice."}, timeout=0.3)
    waiting(client, 0)
    smith.gate.released.set()
    assert ask("They break the ice.").result().status_code == 200
    assert not any("left" in text for text in smith.gate.seen)


def test_32_clients_each_get_their_own_answers(client):
    def ask(number):
        text = f"Client {number} threw in the towel." + " And so on." * (100 * (number % 5 == 0))
        answer = client.post("/v1/simplify", json={"text": text, "top": 1 + number % 2}).json()
        assert answer["output"] == text.replace("threw in the towel", "gave up")
        assert len(answer["edits"][0]["alternatives"]) == number % 2

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(ask, range(128)))
