"""Nobody reloads a server when CI upgrades the tool, so the installed rules say their version."""

import re
import shutil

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


def test_rules_that_state_no_version_go_on_serving(servers, tmp_path):
    _, live = installed(servers, tmp_path, "")
    said = run("publish", tmp_path, "--to", live)
    assert "is ready for harvesters" in said and "warning" not in said


def test_older_rules_stop_a_publish_before_it_changes_anything(servers, tmp_path):
    url, live = installed(servers, tmp_path, "add_header oai-static-rules 0;")
    before = (live / "ledger.jsonl").read_bytes()
    assert "have version 0" in run("verify", url, status=1)
    assert "--no-verify" in run("publish", tmp_path, "--to", live, status=1)
    assert (live / "ledger.jsonl").read_bytes() == before
    run("publish", tmp_path, "--to", live, "--no-verify")
    assert b"Second" in send(f"{url}?verb=ListRecords&metadataPrefix=oai_dc").body


def test_scans_need_the_rules_that_serve_them(servers, tmp_path):
    _, live = installed(servers, tmp_path, "add_header oai-static-rules 1;")
    shutil.copytree(SAMPLE / "scans", tmp_path / "scans")
    run("init", tmp_path, "--scans", "scans")
    assert "needs version 2" in run("publish", tmp_path, "--to", live, status=1)
