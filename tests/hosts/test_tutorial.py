"""Does what docs/guide/tutorial.md tells its reader to do."""

import os
import re
import shutil

import pytest
from harvester import send
from previewing import Mouse, start
from servers import free_port
from tool import BINARY, PROJECT, accepted

GUIDE = PROJECT / "docs/guide"
STEP = re.compile(
    r"(?P<start>double-click it)|!\[.*?\]\((?P<picture>.*?)\)"
    r"|(?P<verb>Press|Go to|Tick|for|Under|Type `(?P<text>[^`]*)` as) \*\*(?P<name>.*?)\*\*"
    r"(?: choose \*\*(?P<choice>.*?)\*\*)?"
)


def click(user, verb, name, choice):
    if choice:
        user.choose(f"Use of {name}" if verb == "for" else name, choice)
    else:
        {"Press": user.press, "Go to": user.go, "Tick": user.tick}[verb](name)
    user.browser.assert_usable()


@pytest.fixture
def feed(servers, browser, tmp_path):
    (folder := tmp_path / "Millbrook Museum").mkdir()
    shutil.copy(GUIDE / "photos.csv", folder)
    shutil.copytree(GUIDE / "scans", folder / "scans")
    for step in STEP.finditer(" ".join((GUIDE / "tutorial.md").read_text().split())):
        if step["start"]:
            # The test of the endpoint must not leave this machine.
            closed = {"https_proxy": f"http://127.0.0.1:{free_port()}"}
            browser.open(start(servers, folder, env=closed) + "/")
            browser.wait_for("Only you can decide this")
        elif step["text"]:
            Mouse(browser).type(step["name"], step["text"])
        elif step["verb"]:
            click(Mouse(browser), step["verb"], step["name"], step["choice"])
        elif os.environ.get("UPDATE_EXPECT"):
            browser.do("await page.screenshot({path: %s})", str(GUIDE / step["picture"]))
    browser.wait_for("Sent, but not ready yet")
    servers.start([BINARY, "serve", tmp_path / "www/oai", "--port", port := free_port()], port)
    return f"http://127.0.0.1:{port}/oai"


def test_the_feed_says_what_the_sheet_meant_and_is_accepted(feed):
    assert send(feed + "/index.html").status == 200
    edm = send(feed + "?verb=ListRecords&metadataPrefix=edm").body.decode()
    for text in ["1900~", ">Flood in Mill Street<", "Church tower", "war years"]:
        assert text in edm
    assert "555 01" not in edm and "clinic" not in edm
    pictures = re.findall(r'isShownBy rdf:resource="https://millbrook.test/oai(.*?)"', edm)
    assert [send(feed + path).body[:2] for path in pictures] == [b"\xff\xd8"] * 4
    for prefix in ["edm", "mods"]:
        assert accepted(prefix, feed)[:2] == (4, 4)


def test_every_link_in_the_manual_leads_somewhere():
    for page in [*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md")]:
        prose = re.sub(r"(?s)```.*?```|\[label\]\(URI\)", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
            assert anchor in anchors, (page, path, anchor)
