"""Does what docs/guide/tutorial.md tells its reader to do."""

import re

import pytest
from harvester import send
from servers import free_port
from tool import BINARY, PROJECT, accepted, run

STEP = re.compile(r"(?P<prose>.*?)```(?P<kind>\w+)\n(?P<block>.*?)```", re.DOTALL)


@pytest.fixture
def feed(servers, tmp_path):
    output, port, folder = "", free_port(), tmp_path / "museum"
    folder.mkdir()
    for step in STEP.finditer((PROJECT / "docs/guide/tutorial.md").read_text()):
        lines = step["block"].splitlines()
        if step["kind"] == "text":
            assert not [line for line in lines if line not in output], output
        elif step["kind"] != "sh":
            name = re.findall(r"(?i)save this .*?as `(.*?)`", step["prose"])[-1]
            (folder / name).write_text(step["block"])
        else:
            for program, *arguments in map(str.split, lines):
                assert program == "oai-static"
                if arguments == ["preview"]:
                    servers.start([BINARY, "preview", "--port", port], port, cwd=folder)
                    assert send(f"http://127.0.0.1:{port}/oai?verb=Identify").status == 200
                else:
                    output = run(*arguments, cwd=folder)
    servers.start([BINARY, "serve", tmp_path / "www/oai", "--port", port := free_port()], port)
    return f"http://127.0.0.1:{port}/oai"


def test_the_feed_says_what_the_sheet_meant(feed):
    assert send(feed + "/index.html").status == 200
    edm = send(feed + "?verb=ListRecords&metadataPrefix=edm").body.decode()
    for text in ["1900~", ">Flood in Mill Street<", "scans/market%20day.jpg", "Q8068", "war years"]:
        assert text in edm
    assert "555 01" not in edm and "unknown" not in edm


@pytest.mark.parametrize("prefix", ["edm", "mods"])
def test_the_feed_is_accepted(feed, prefix):
    assert accepted(prefix, feed)[:2] == (4, 4)
