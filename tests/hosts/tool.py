"""Runs oai-static, and the shared checkers where they are."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("OAI_STATIC", PROJECT / "target/debug/oai-static"))
SAMPLE = PROJECT / "sample-data"
SHARED = PROJECT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="left out: needs ../shared (oai-conform, schemas, corpus)"
)


def run(*arguments, status=0, **options):
    done = subprocess.run(
        [BINARY, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def report(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options))


def conform(url, *arguments):
    done = subprocess.run(
        [SHARED / "tools/oai-conform", url, *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def accepted(prefix, *where, shapes=10):
    """How many records an aggregator would take, of those offered, and what it says of the rest."""
    command = [sys.executable, SHARED / "tools/oai-accept", prefix, *where, f"--shapes={shapes}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    found = re.search(r"(\d+)/(\d+) accepted", done.stdout)
    assert found, done.stdout + done.stderr
    return int(found[1]), int(found[2]), done.stdout


def is_valid(path, schema):
    command = ["xmllint", "--nonet", "--noout", "--schema", SHARED / "schemas" / schema, path]
    done = subprocess.run(
        command,
        capture_output=True,
        check=False,
        env={**os.environ, "XML_CATALOG_FILES": str(SHARED / "schemas/catalog.xml")},
    )
    return done.returncode == 0
