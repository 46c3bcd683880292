"""Nobody reloads a server when CI upgrades the tool, so the installed rules say their version."""

import re

import pytest
from archives import configure, write
from harvester import send
from hosting import publish
from servers import free_port
from tool import SAMPLE, run


@pytest.mark.parametrize("host", ["nginx", "apache", "worker-r2", "worker-s3", "lambda"])
def test_the_rules_state_their_version(servers, host):
    site = publish(servers, host, SAMPLE)
    assert send(f"{site.url}/rules-version").getheader("oai-static-rules") == "2"


def installed(servers, source, version_line):
    """Publishes to an nginx whose rules have this in place of their version."""
    root, port = servers.folder(), free_port()
    configure(source, base_url=f"http://127.0.0.1:{port}/oai", repository_identifier="x.org")
    write(source, [{"id": "a", "title": "First"}])
    run("publish", source, "--to", root / "oai", "--first-build", "--no-verify")
    rules = (root / "oai/hosts/nginx.conf").read_text()
    rules, count = re.subn(r"add_header oai-static-rules \d+;", version_line, rules)
    assert count == 1
    servers.nginx(port, root, rules)
    write(source, [{"id": "a", "title": "Second"}])
    return f"http://127.0.0.1:{port}/oai", root / "oai"


@pytest.mark.parametrize("line", ["", "add_header oai-static-rules 1;"])
def test_older_rules_stop_a_publish_before_it_changes_anything(servers, tmp_path, line):
    url, live = installed(servers, tmp_path, line)
    before = (live / "ledger.jsonl").read_bytes()
    said = run("publish", tmp_path, "--to", live, status=1)
    assert "needs version 2" in said and "--no-verify" in said
    assert (live / "ledger.jsonl").read_bytes() == before
    run("publish", tmp_path, "--to", live, "--no-verify")
    assert b"Second" in send(f"{url}?verb=ListRecords&metadataPrefix=oai_dc").body
