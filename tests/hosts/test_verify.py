"""`verify` against endpoints that are broken on purpose."""

import re
import shutil

import pytest
from harvester import send
from hosting import publish
from servers import APACHE_MODULES, free_port
from tool import SAMPLE, report, run


def diagnoses(url, *options):
    return {
        problem["kind"]
        for problem in report("verify", url, *options, status=1)["problems"]
        if problem["severity"] == "error"
    }


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("", "redirect"),
        ("location / { try_files $uri =404; }", "not found"),
        ("location / { try_files $uri /oai/index.html; }", "rules not in effect"),
        (
            "location = /oai { default_type text/xml; try_files /oai/oai-data/nginx-entry.xml "
            "=404; }",
            "includes not run",
        ),
        ("RULES_WITHOUT_FILES", "files missing"),
        ("if ($http_user_agent ~ python) { return 403; } RULES", "clients blocked"),
    ],
)
def test_nginx_set_up_wrongly(servers, block, expected):
    port, root = free_port(), servers.folder()
    url = f"http://127.0.0.1:{port}/oai"
    run("build", SAMPLE, "--out", root / "oai", "--base-url", url)
    if block == "RULES_WITHOUT_FILES":
        shutil.rmtree(root / "oai/oai-data")
    servers.nginx(port, root, re.sub(r"RULES\w*", f"include {root}/oai/hosts/nginx.conf;", block))
    assert diagnoses(url) == {expected}


def test_apache_without_includes(servers):
    port, root = free_port(), servers.folder()
    run("build", SAMPLE, "--out", root / "oai")
    servers.apache(port, root, APACHE_MODULES.replace(" include", ""))
    assert diagnoses(f"http://127.0.0.1:{port}/oai") == {"server error"}


FAULTS = {
    "query ignored": lambda sent, got: sent.update(path="/oai?verb=Identify"),
    "POST loses its body": lambda sent, got: sent.update(body=b""),
    "wrong status": lambda sent, got: got.update(status=400)
    if b"<error" in got.get("body", b"")
    else None,
    "content type": lambda sent, got: got.update(
        headers={"Content-Type": "application/octet-stream"}
    ),
    "cached": lambda sent, got: got.update(
        headers={"Content-Type": "text/xml", "Cache-Control": "public, max-age=3600"}
    ),
    "not well-formed": lambda sent, got: got.update(body=got.get("body", b"")[:3000]),
    "stale response": lambda sent, got: got.update(
        body=re.sub(rb"<responseDate>\d+", b"<responseDate>2001", got.get("body", b""))
    ),
    "clients blocked": lambda sent, got: got.update(
        status=503, body=b"<html>Checking your browser: challenge</html>"
    ),
    "wrong selection": lambda sent, got: sent.update(
        path=re.sub("&until=[^&]*Z", "", sent["path"])
    ),
}


@pytest.mark.parametrize("expected", FAULTS)
def test_a_proxy_that_spoils_things(servers, expected):
    site = publish(servers, "nginx", SAMPLE)
    inner = site.url.removesuffix("/oai")

    def relay(request, body):
        sent = {"path": request.path, "body": body}
        FAULTS[expected](sent, {})
        response = send(inner + sent["path"], request.command, sent["body"])
        got = {
            "status": response.status,
            "headers": {"Content-Type": "text/xml"},
            "body": response.body.replace(inner.encode(), outer.encode()),
        }
        FAULTS[expected](sent, got)
        return got["status"], got["headers"], got["body"]

    outer = servers.mock(relay)
    assert expected in diagnoses(outer + "/oai")


def test_a_wrong_base_url_a_lost_page_another_build_and_no_server(servers, tmp_path):
    site = publish(servers, "nginx", SAMPLE)
    assert diagnoses(site.url + "/") == {"baseURL differs"}
    run("build", SAMPLE, "--out", tmp_path, "--base-url", site.url, "--published-at", "2030-01-01")
    assert diagnoses(site.url, "--site", tmp_path) == {"another build"}
    for page in site.live.glob("oai-data/lists/*/i-2*.xml"):
        page.unlink()
    assert diagnoses(site.url) == {"files missing"}
    assert diagnoses(f"http://127.0.0.1:{free_port()}/oai") == {"unreachable"}
