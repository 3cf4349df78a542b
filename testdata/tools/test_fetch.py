"""fetch.py, run as a user runs it, against a server on the loopback address."""

import csv
import functools
import hashlib
import http.server
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

TOOLS = Path(__file__).parent
FILES = {"vrm/plain.vrm": "models/a.vrm", "unity/deep/odd.prefab": "Tests~/改変 用/100% #1.prefab"}


class Mirror:
    def __init__(self, folder, url):
        self.served, self.corpus, self.manifest = folder / "served", folder / "corpus", folder / "corpus.tsv"
        self.url = url
        rows = ["file\trepository\tcommit\tpath\tsha256"]
        for file, path in FILES.items():
            self.source_of(file).parent.mkdir(parents=True)
            self.source_of(file).write_bytes(content_of(file))
            rows.append(f"{file}\towner/name\tc0ffee\t{path}\t{hashlib.sha256(content_of(file)).hexdigest()}")
        self.manifest.write_text("\n".join(rows), encoding="utf-8")

    def source_of(self, file):
        return self.served / "owner/name/c0ffee" / FILES[file]

    def fetch(self, *flags):
        command = [sys.executable, TOOLS / "fetch.py", "--manifest", self.manifest, "--source", self.url, *flags]
        variables = {**os.environ, "TASSEL_CORPUS": str(self.corpus), "no_proxy": "*"}
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)

    def fetched(self):
        files = (file for file in self.corpus.rglob("*") if file.is_file())
        return {file.relative_to(self.corpus).as_posix(): file.read_bytes() for file in files}


def content_of(file):
    return b"\0\r\n" + file.encode()


@pytest.fixture
def mirror(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield Mirror(tmp_path, f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


def test_every_file_arrives_whole_and_is_not_fetched_twice(mirror):
    assert mirror.fetch().returncode == 0
    assert mirror.fetched() == {file: content_of(file) for file in FILES}
    mirror.source_of("vrm/plain.vrm").unlink()
    assert mirror.fetch().returncode == 0


@pytest.mark.parametrize(
    ("spoil", "cause"), [(Path.unlink, "404"), (lambda source: source.write_text("changed"), "checksum")]
)
def test_a_missing_or_changed_source_is_named_and_the_others_still_arrive(mirror, spoil, cause):
    spoil(mirror.source_of("vrm/plain.vrm"))
    run = mirror.fetch()
    assert run.returncode == 1
    assert all(part in run.stderr for part in ["plain.vrm", "models/a.vrm", cause])
    assert list(mirror.fetched()) == ["unity/deep/odd.prefab"]


def test_a_file_that_was_edited_here_is_reported_and_kept(mirror):
    mirror.fetch()
    (mirror.corpus / "vrm/plain.vrm").write_bytes(b"edited")
    run = mirror.fetch()
    assert run.returncode == 1
    assert "plain.vrm: its checksum" in run.stderr
    assert mirror.fetched()["vrm/plain.vrm"] == b"edited"


def test_a_check_downloads_nothing(mirror):
    run = mirror.fetch("--check")
    assert (run.returncode, run.stderr.count("absent"), mirror.fetched()) == (1, 2, {})


def test_a_manifest_without_files_is_no_success(mirror):
    mirror.manifest.write_text("file\trepository\tcommit\tpath\tsha256\n")
    assert mirror.fetch().returncode == 2


def test_the_manifest_pins_and_credits_every_file():
    with (TOOLS.parent / "corpus.tsv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len({row["file"] for row in rows}) == len(rows) > 0
    for row in rows:
        assert (len(bytes.fromhex(row["commit"])), len(bytes.fromhex(row["sha256"]))) == (20, 32)
        assert all(row.values())
