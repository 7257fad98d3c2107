"""Every download here goes to a loopback server that the test starts. The files and their pins are synthetic."""

import hashlib
import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from idiomsmith.lab.corpora import fetch, magpie, pie, sources
from idiomsmith.lab.corpora.labels import LABELS, read_labels

FILES = {"deep/one.txt": b"hello\n", "two.txt": b"a line\r\n" * 20_000}
PREFIX = "/owner/repo/c0ffee/"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path.startswith("/moved"):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/moved"))
            return self.end_headers()
        if self.path.startswith("/silent"):
            return self.server.done.wait(5)
        if (body := self.server.files.get(self.path.removeprefix(PREFIX))) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path_factory, monkeypatch):
    pins = tmp_path_factory.mktemp("pins") / "sources.toml"
    blobs = {path: hashlib.sha1(b"blob %d\0%s" % (len(body), body)).hexdigest() for path, body in FILES.items()}
    pins.write_text(
        '[pie]\nrepository = "owner/repo"\ncommit = "c0ffee"\ncredit = "nobody"\nlicence = "none"\n[pie.files]\n'
        + "".join(f'"{path}" = "{blob}"\n' for path, blob in blobs.items())
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.withheld, server.done = dict(FILES), [], 0, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(sources, "PINS", pins)
        monkeypatch.setattr(sources, "UPSTREAM", f"{server.url}/upstream")  # so that no mistake can leave the machine
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture
def run(cli, server, tmp_path):
    return lambda *more, mirror=server.url: cli("data", "fetch", "pie", "--data", tmp_path, "--mirror", mirror, *more)


def held(folder):
    return {path.name: path.read_bytes() for path in (folder / "pie").glob("*")}


def refused(ran, words):
    return ran.status == 2 and not ran.out and ran.err.splitlines()[-1].startswith("error:") and words in ran.err


def test_fetches_once_and_then_only_what_is_missing(run, server, tmp_path):
    ran = run()
    assert (ran.status, ran.out) == (0, f"{tmp_path / 'pie'}\n")
    assert held(tmp_path) == {"one.txt": FILES["deep/one.txt"], "two.txt": FILES["two.txt"]}
    assert run().status == 0
    assert server.asked == [PREFIX + path for path in FILES]
    (tmp_path / "pie/two.txt").unlink()
    assert run(mirror=f"{server.url}/").status == 0
    assert server.asked[2:] == [f"{PREFIX}two.txt"]


def test_follows_a_redirect(run, server, tmp_path):
    assert run(mirror=f"{server.url}/moved").status == 0
    assert len(held(tmp_path)) == 2


def test_a_differing_file_needs_force_and_survives_a_bad_download(run, server, tmp_path):
    (tmp_path / "pie").mkdir()
    (tmp_path / "pie/two.txt").write_bytes(b"mine")
    assert refused(run(), "--force")
    assert not server.asked
    server.files["two.txt"] = b"<html>Please sign in</html>"
    assert refused(run("--force"), "not the pinned")
    assert held(tmp_path) == {"one.txt": b"hello\n", "two.txt": b"mine"}
    server.files = FILES
    assert "Replacing" in run("--force").err
    assert held(tmp_path)["two.txt"] == FILES["two.txt"]


def test_force_spares_a_folder(run, tmp_path):
    (tmp_path / "pie/one.txt").mkdir(parents=True)
    assert refused(run("--force"), "is not a file")


def test_a_failed_download_leaves_nothing(run, server, tmp_path, monkeypatch):
    assert refused(run(mirror=f"{server.url}/elsewhere"), "HTTP 404")
    server.withheld = 10
    assert refused(run(), "broke off")
    monkeypatch.setattr(fetch, "LARGEST_DOWNLOAD", 3)
    assert refused(run(), "far larger")
    monkeypatch.setattr(fetch, "TIMEOUT", 0.05)
    assert refused(run(mirror=f"{server.url}/silent"), "timed out")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert refused(run(mirror=f"http://127.0.0.1:{deaf.getsockname()[1]}"), "check the network")
    assert held(tmp_path) == {}


@pytest.mark.parametrize("form", ["", "{}", "ftp://{}", "http://{}x", "http://me:secret@{}", "http://{}/?a"])
def test_refuses_an_unusable_mirror(run, server, form):
    ran = run(mirror=form.format(server.url.removeprefix("http://")))
    assert refused(ran, "--mirror needs") and "secret" not in ran.err
    assert not server.asked


def test_refuses_an_unknown_corpus_before_any_download(run, server):
    assert refused(run("cake"), "choose from pie")
    assert not server.asked


def test_blob_ids_are_gits(tmp_path):
    (tmp_path / "file").write_bytes(b"hello\n")
    assert sources.blob_id(tmp_path / "file") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_the_real_pins_cover_what_the_readers_open(tmp_path):
    real = [sources.sources(name)[0] for name in ("pie", "magpie", "mermaid")]
    assert all(re.fullmatch("[0-9a-f]{40}", it) for source in real for it in (source.commit, *source.files.values()))
    saved = [source.target(path, tmp_path).relative_to(tmp_path).as_posix() for source in real for path in source.files]
    mermaid = ["train.source", "train.target", "val.source", "val.target", "train.tsv", "dev.tsv"]
    assert len(set(saved)) == len(saved)
    assert {pie.FILE, magpie.FILE, *(f"mermaid/{name}" for name in mermaid)} <= set(saved)
    assert real[0].url("a.csv") == f"https://raw.githubusercontent.com/zhjjn/MWE_PIE/{real[0].commit}/a.csv"


def test_the_running_text_covers_every_labelled_file(tmp_path):
    saved = {
        it.target(path, tmp_path).relative_to(tmp_path).as_posix()
        for it in sources.sources("text")
        for path in it.files
    }
    folders = [folder for kind in ("marks", "verdicts") for folder in (LABELS / kind).iterdir()]
    labelled = {row["file"].partition("#")[0] for folder in folders for row in read_labels(folder)}
    assert len(labelled) > 500
    assert labelled <= saved


def test_text_keeps_its_paths_and_a_file_with_no_pin_is_taken_as_it_comes(cli, server, tmp_path, monkeypatch):
    (path, body), pins = next(iter(FILES.items())), tmp_path / "running.toml"
    table = f'repository = "owner/repo"\ncommit = "c0ffee"\ncredit = "nobody"\nlicence = "none"\nfiles."{path}" = ""\n'
    pins.write_text(f'["text/train/a"]\nkeeps_paths = true\n{table}[b]\nsaved_as = "c.txt"\n{table}')
    monkeypatch.setattr(sources, "TEXT_PINS", pins)
    assert cli("data", "fetch", "text", "--data", tmp_path, "--mirror", server.url).status == 0
    assert (tmp_path / "text/train/a" / path).read_bytes() == (tmp_path / "b/c.txt").read_bytes() == body


def test_neither_command_imports_torch(server, tmp_path):
    (tmp_path / "pairs.csv").write_text("idiomatic,literal\nHe hit the roof.,He raged.\n")
    script = f"""
import pathlib, sys
from idiomsmith.cli.main import main
from idiomsmith.lab.corpora import sources
sources.PINS = pathlib.Path({str(sources.PINS)!r})
assert main(["data", "fetch", "pie", "--mirror", {server.url!r}]) == main(["data", "stats", "pairs.csv"]) == 0
assert not (heavy := {{"torch", "transformers"}} & set(sys.modules)), heavy
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
