"""The records' pages as files: what a crawler, a chat and a reference manager get from them."""

import json
import shutil
import subprocess
from urllib.parse import unquote, urljoin

import pytest
from archives import AWKWARD, configure, write
from harvester import send
from hosting import HOSTS, publish
from lxml import etree, html
from test_page import ARABIC, MARKUP, archive
from tool import PROJECT, SAMPLE, run

VALIDATOR = PROJECT / "tests/node_modules/vnu-jar/build/dist/vnu.jar"


def fetched(address, kind):
    reply = send(address)
    assert (reply.status, kind in reply.getheader("Content-Type")) == (200, True), address
    return reply.body


def in_sitemap(address):
    root = etree.fromstring(fetched(address, "xml"))
    listed = [one.text for one in root.iterfind(".//{*}loc")]
    if root.tag.endswith("sitemapindex"):
        return [page for part in listed for page in in_sitemap(part)]
    return listed


def crawled(home):
    """Follows plain links, and gives each page under its address."""
    pages, waiting = {}, [home]
    while waiting:
        if (address := waiting.pop()) not in pages:
            pages[address] = html.fromstring(fetched(address, "text/html"))
            links = [urljoin(address, link) for link in pages[address].xpath("//a/@href")]
            waiting += [one for one in links if one.startswith(home[:-10]) and one.endswith("html")]
    return pages


@pytest.mark.parametrize("host", HOSTS)
def test_every_host_serves_the_pages_and_the_sitemap(servers, tmp_path, host):
    write(configure(tmp_path), [{"id": name, "title": name} for name in AWKWARD])
    site = publish(servers, host, tmp_path)
    pages = crawled(f"{site.url}/index.html")
    of_records = {address: page for address, page in pages.items() if page.xpath("//article")}
    assert sorted(page.findtext(".//h1") for page in of_records.values()) == sorted(AWKWARD)
    assert set(of_records) <= set(in_sitemap(f"{site.url}/sitemap.xml")) <= set(pages)
    for address, page in of_records.items():
        assert page.xpath("//link[@rel='canonical']/@href") == [address]
    assert send(address.replace(".html", "0.html")).status == 404


def test_a_large_site_is_listed_in_parts_and_a_withdrawn_page_goes(servers, tmp_path):
    write(configure(tmp_path), [{"id": f"r{n}", "title": f"Title {n}"} for n in range(2500)])
    site = publish(servers, "nginx", tmp_path)
    listed = in_sitemap(f"{site.url}/sitemap.xml")
    assert len([one for one in crawled(f"{site.url}/index.html") if one in set(listed)]) >= 2500
    [gone] = [address for address in listed if "/r7-" in address]
    configure(tmp_path, withdrawn=["r7"])
    run("build", tmp_path, "--out", site.built, "--base-url", site.url)
    run("deploy", site.built, site.live)
    assert send(gone).status == 404
    assert set(listed) - set(in_sitemap(f"{site.url}/sitemap.xml")) == {gone}


def test_verify_notices_a_deleted_record_whose_page_was_left(servers, tmp_path):
    write(configure(tmp_path), [{"id": "a", "title": "A"}, {"id": "b", "title": "B"}])
    site = publish(servers, "nginx", tmp_path)
    run("build", configure(tmp_path, withdrawn=["b"]), "--out", site.built, "--base-url", site.url)
    shutil.copytree(site.built, site.live, dirs_exist_ok=True)
    assert "is deleted, but its page" in run("verify", site.url, status=1)


def test_the_pages_are_valid_and_have_nothing_inline(tmp_path):
    run("build", SAMPLE, "--out", tmp_path / "sample")
    run("build", archive(tmp_path / "source", name=MARKUP), "--out", tmp_path / "odd")
    pages = sorted(tmp_path.rglob("*.html"))
    command = ["java", "-jar", VALIDATOR, "--errors-only", *pages]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (checked.returncode, checked.stderr, len(pages) > 100) == (0, "", True)
    inline = "//style | //@style | //script[not(@src) and not(contains(@type, 'json'))]"
    assert not [path for path in pages if html.parse(path).xpath(inline)]


def test_text_stays_text_for_each_reader(tmp_path):
    creator = "Doe\nER  - \nTY  - BOOK"
    record = {"id": "a", "title": MARKUP, "creator": creator, "description": ARABIC, "date": "1901"}
    write(configure(tmp_path, institution="Town & Port"), [record])
    run("build", tmp_path, "--out", tmp_path / "public")
    [path] = tmp_path.glob("public/records/*/*.html")
    page = html.parse(path)
    tags = {one.get("name") or one.get("property"): one.get("content") for one in page.iter("meta")}
    data = json.loads(page.findtext(".//script[@type='application/ld+json']"))
    assert {page.findtext(".//h1"), tags["og:title"], tags["citation_title"], data["name"]} == {
        MARKUP
    }
    assert (tags["description"], tags["citation_date"]) == (ARABIC, "1901")
    assert data["holdingArchive"]["name"] == "Town & Port"
    assert f"{MARKUP}. 1901. Town & Port, a. {data['url']}" in page.xpath(
        "string(//*[@id='citation'])"
    )
    ris = unquote(page.xpath("//a[@download]/@href")[0].partition(",")[2]).splitlines()
    assert [line[:2] for line in ris] == "TY TI AU PY DA DB AN UR ER".split()
    assert ris[1] == f"TI  - {MARKUP}"
