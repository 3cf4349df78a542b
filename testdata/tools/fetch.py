#!/usr/bin/env python3
"""Downloads the files that corpus.tsv lists, and verifies each. A file that is already there is only verified."""

from __future__ import annotations

import argparse
import csv
import hashlib
import http.client
import os
import sys
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path

TESTDATA = Path(__file__).resolve().parent.parent
GITHUB = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Entry:
    """A row of the manifest."""

    file: str
    repository: str
    commit: str
    path: str
    sha256: str

    def url(self, source: str) -> str:
        return f"{source.rstrip('/')}/{self.repository}/{self.commit}/{urllib.parse.quote(self.path)}"

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


class FetchError(Exception):
    """Why one file is not in its place."""


def read_manifest(path: Path) -> list[Entry]:
    with path.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Entry(row["file"], row["repository"], row["commit"], row["path"], row["sha256"]) for row in rows]


def verify(entry: Entry, destination: Path) -> None:
    if not destination.exists():
        raise FetchError("it is absent")
    if not entry.matches(destination.read_bytes()):
        raise FetchError("its checksum is not the manifest's; remove it to have it fetched again")


def download(entry: Entry, destination: Path, source: str) -> None:
    url = entry.url(source)
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read()
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise FetchError(f"{url} cannot be read: {error}") from error
    if not entry.matches(content):
        raise FetchError(f"{url} does not have the manifest's checksum")
    # Tests take any file that exists as whole, so it gets its name only once it is.
    partial = destination.with_name(destination.name + ".part")
    partial.parent.mkdir(parents=True, exist_ok=True)
    partial.write_bytes(content)
    partial.replace(destination)


def default_folder() -> Path:
    """Where the tests look."""
    return TESTDATA.parent / (os.environ.get("TASSEL_CORPUS") or "testdata/corpus")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--to", type=Path, default=default_folder(), help="default: %(default)s")
    parser.add_argument("--source", default=GITHUB, help="a URL with OWNER/REPOSITORY/COMMIT/PATH below it")
    parser.add_argument("--manifest", type=Path, default=TESTDATA / "corpus.tsv", help="default: %(default)s")
    parser.add_argument("--check", action="store_true", help="verify the files, and download none")
    arguments = parser.parse_args()
    try:
        entries = read_manifest(arguments.manifest)
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.manifest} cannot be read: {error}")
    except KeyError as column:
        parser.error(f"{arguments.manifest} has no column {column}")
    if not entries:
        parser.error(f"{arguments.manifest} lists no file")

    verified = 0
    for entry in entries:
        destination = arguments.to / entry.file
        try:
            if arguments.check or destination.exists():
                verify(entry, destination)
            else:
                download(entry, destination, arguments.source)
            verified += 1
        except (FetchError, OSError) as error:
            print(f"error: {destination}: {error}", file=sys.stderr)
    print(f"{verified} of {len(entries)} files are in {arguments.to}; {arguments.manifest.name} has their licences")
    return 0 if verified == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
