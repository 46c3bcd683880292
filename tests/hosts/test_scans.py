"""Scans on their way to each kind of target, and as each host and the preview serve them."""

import random
import re
import subprocess
import threading
import time

import pytest
from archives import configure, write
from harvester import send
from hosting import HOSTS, publish
from previewing import Mouse, start
from test_publish import KINDS, Target
from tool import BINARY, SAMPLE, report, run

PICTURE = (SAMPLE / "scans/foto-1893.jpg").read_bytes()
SOUND = b"ID3" + random.Random(1).randbytes(300_000)
FILM = b"\0\0\0\x18ftypmp42" + random.Random(2).randbytes(300_000)


def with_scans(folder, files, **settings):
    configure(folder, scans={"folder": "scans"}, **settings)
    write(folder, [{"id": name.partition(".")[0], "title": name} for name in files])
    (folder / "scans").mkdir()
    for name, content in files.items():
        (folder / "scans" / name).write_bytes(content)
    return folder


def assert_served(url, partial=206):
    records = send(f"{url}?verb=ListRecords&metadataPrefix=oai_dc").body.decode()
    found = {path[-3:]: f"{url}/{path}" for path in re.findall(r"oai-data/scans/[^<]+", records)}
    for ending, kind in [("jpg", "image/jpeg"), ("mp3", "audio/mpeg"), ("mp4", "video/mp4")]:
        reply = send(found[ending])
        assert (reply.status, reply.getheader("content-type")) == (200, kind)
        assert "max-age" not in (reply.getheader("cache-control") or "")
    assert send(found["mp3"]).body == SOUND
    for asked, part in [("1000-1999", slice(1000, 2000)), ("299000-", slice(299000, None))]:
        reply = send(found["mp4"], headers={"Range": f"bytes={asked}"})
        assert (reply.status, reply.body) == (partial, FILM[part])
        assert reply.getheader("content-range").endswith(f"/{len(FILM)}")
    assert send(found["jpg"].replace("-1", "-9")).status in [403, 404]


@pytest.fixture
def source(tmp_path):
    files = {"a.jpg": PICTURE, "b.mp3": SOUND, "c.mp4": FILM}
    return with_scans(tmp_path / "source", files, repository_identifier="x.org")


# A CloudFront Function leaves these requests to its bucket, as Lambda@Edge does. PHP's own server
# is for trials, and knows no ranges.
@pytest.mark.parametrize(
    "host", [host for host in HOSTS if host not in ["cloudfront", "php-alone"]]
)
def test_every_host_serves_them_with_their_types_and_ranges(servers, source, host):
    # rclone, unlike Amazon, sends a part with the status 200.
    partial = 200 if host in ["worker-s3", "lambda"] else 206
    assert_served(publish(servers, host, source).url, partial)


def test_so_does_the_preview_and_its_page_shows_the_picture(servers, source, browser):
    assert_served(url := start(servers, source) + "/oai")
    browser.open(f"{url}/index.html?record=oai:x.org:a")
    browser.do(
        "await page.waitForFunction(() => document.querySelector('img')?.naturalWidth == 840)"
    )


@pytest.mark.parametrize("kind", KINDS)
def test_an_upload_that_is_killed_goes_on_where_it_stopped(servers, tmp_path, kind):
    target = Target(servers, kind)
    files = {f"r{number}.mp3": SOUND * 8 + bytes([number]) for number in range(60)}
    source = with_scans(tmp_path, files | {"p.jpg": PICTURE}, **target.settings)
    command = ["publish", source, "--first-build", "--no-verify"]

    def arrived():
        whole = (one for one in target.live.glob("oai-data/scans/*/*.mp3"))
        return {one: one.stat().st_mtime_ns for one in whole if one.stat().st_size > 8 * len(SOUND)}

    job = subprocess.Popen([BINARY, *command], env=target.environment)
    while len(arrived()) < 10:
        time.sleep(0.002)
    job.kill()
    job.wait()
    time.sleep(0.5)
    early = arrived()
    assert not (target.live / "ledger.jsonl").exists()
    # A record that is taken down meanwhile must not leave its scan behind.
    gone = min(early).read_bytes()[-1]
    write(
        source,
        [{"id": name[:-4], "title": name} for name in [*files, "p.jpg"] if name != f"r{gone}.mp3"],
    )
    run(*command, env=target.environment)
    assert len(arrived()) == 59 and early.items() - arrived().items() == {min(early.items())}
    target.install_rules()
    said = run("publish", source, env=target.environment)
    assert "is up to date" in said and "is ready for harvesters" in said


def test_a_feed_whose_scans_are_not_served_is_not_called_ready(servers, tmp_path):
    target = Target(servers, "folder")
    source = with_scans(tmp_path, {"a.jpg": PICTURE}, **target.settings)
    run("publish", source, "--first-build", "--no-verify")
    rules = (target.live / "hosts/nginx.conf").read_text().replace("image/jpeg", "text/plain")
    servers.nginx(target.port, target.root, rules)
    assert "is not served as it was sent" in run("publish", source, status=1)


def linked(servers, folder):
    """An archive whose pictures lie on another server. It gives what that has been asked for."""
    asked, busy, lock = [], [0], threading.Lock()

    def answer(request, _):
        with lock:
            busy[0] += 1
            asked.append(busy[0])
        time.sleep(0.05)
        with lock:
            busy[0] -= 1
        name, _, hops = request.path[1:-4].partition("-")
        if hops and int(hops):
            return 302, {"Location": f"/{name}-{int(hops) - 1}.jpg"}, b""
        if name == "login":
            return 200, {"Content-Type": "image/jpeg"}, b"<!doctype html><title>Log in</title>"
        tiny = b"GIF89a\x20\0\x20\0" + bytes(20)
        return (404, {}, b"") if name == "gone" else (200, {}, tiny if name == "tiny" else PICTURE)

    server = servers.mock(answer)
    names = ["gone", "login", "tiny", "far-4", "near-3", *(f"good{n}" for n in range(15))]
    described = {"type": "Image", "rights": "CC0"}
    configure(folder, generate=["edm"])
    write(
        folder,
        [
            {"id": one, "title": one, "edm:isShownBy": f"{server}/{one}.jpg", **described}
            for one in names
        ],
    )
    return asked


def test_links_are_fetched_only_when_asked_and_judged_by_their_content(servers, tmp_path):
    asked = linked(servers, tmp_path)
    said = run("check", tmp_path, "--for", "europeana")
    assert "Not checked: 20 links" in said and "20 of 20" in said and not asked
    [verdict] = report("check", tmp_path, "--for", "europeana", "--links")["aggregators"]
    tiers = {one["identifier"].split(":")[-1]: one["content_tier"] for one in verdict["records"]}
    assert {name for name, tier in tiers.items() if tier != 2} == {"gone", "login", "tiny", "far-4"}
    assert (verdict["accepted"], verdict["unchecked_links"]) == (16, 0)
    assert 1 < max(asked) <= 4


def test_the_preview_has_a_button_for_the_links(servers, tmp_path, browser):
    asked = linked(servers, tmp_path)
    browser.open(start(servers, tmp_path) + "/oai/index.html?goal")
    browser.wait_for("Not checked: 20 links")
    assert not asked
    Mouse(browser).press("Check the links")
    browser.wait_for("Europeana: 16 of 20 accepted")
