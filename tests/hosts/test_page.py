"""The page for people, in headless Chromium."""

from urllib.parse import urlencode

import pytest
from archives import AWKWARD, configure, local, write
from harvester import send
from hosting import HOSTS, publish
from servers import free_port
from tool import run

MARKUP = '<img src=x onerror="throw 1"><b>bold</b></script><!--#echo var="oai_name" -->'
ARABIC = "UNESCO تقرير عن المخطوطات العربية"
BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
JAVA = {"Accept": "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2"}
LETTERS = [f"Letter {number}" for number in range(1, 61)]


def archive(folder, picture="javascript:throw(1)", **settings):
    letters = [{"id": f"l-{title[7:]}", "title": title, "sets": ["letters"]} for title in LETTERS]
    others = [
        {"id": "gone", "deleted": True, "sets": ["letters"]},
        {
            "id": "markup",
            "title": MARKUP,
            "identifier": ["javascript:throw(1)", "x" * 200],
            "sets": ["s"],
        },
        {"id": "ar", "title": ARABIC},
        {"id": "zh", "title": "茶叶贸易账簿", "description": "Bücher über Tee"},
        {
            "id": "MS 1/2+3",
            "title": "Harbour",
            "rights": "http://rightsstatements.org/vocab/NKC/1.0/",
            "description": "See https://example.org/a_b.",
            "edm:preview": picture,
            "edm:isShownAt": "https://example.org/harbour",
            "date": "1900",
            "about": {"rights": "https://example.org/terms"},
        },
    ]
    sets = {"s": {"name": MARKUP}, "letters": "Letters"}
    configure(folder, description=MARKUP, page_size=7, generate=["mods"], sets=sets, **settings)
    write(folder, letters + others)
    return folder


def assert_a_reader_finds_the_way(browser, page):
    browser.open(page)
    assert "64 records" in browser.text()
    browser.click("All records")
    assert browser.texts(".count") == ["64 records, page 1 of 3"]
    for words, found in {
        "BUCHER tee": ["茶叶贸易账簿"],
        "贸易": ["茶叶贸易账簿"],
        "簿": ["茶叶贸易账簿"],
        "易贸": [],
        "harb": ["Harbour"],
        "letter 17": ["Letter 17"],
        local("MS 1/2+3"): ["Harbour"],
        "المخطوطات": [ARABIC],
        "harbours 1900s": ["Harbour"],
        "gone": [],
        "?": [],
    }.items():
        assert browser.search(words) == found, words
    browser.search("MS 1/2+3")
    browser.click("Harbour")
    assert browser.do("return page.title()") == "Harbour – Images & Documents"
    assert browser.texts(".formats a") == ["mods", "oai_dc"]
    assert browser.attributes("dd:not(.formats) a[href^=http]", "href") == [
        "https://example.org/a_b",
        "https://example.org/harbour",
        "http://rightsstatements.org/vocab/NKC/1.0/",
        "https://example.org/terms",
    ]
    assert browser.definitions()["Rights"] == ["No Known Copyright"]
    browser.back()
    assert browser.cards() == ["Harbour"]
    assert all(url.startswith(page.rpartition("/")[0]) for url in browser.requests())


@pytest.mark.parametrize("host", ["nginx", "apache", "worker-r2", "lambda", "caddy", "cloudfront"])
def test_on_each_host(servers, browser, tmp_path, host):
    site = publish(servers, host, archive(tmp_path))
    assert_a_reader_finds_the_way(browser, f"{site.url}/index.html")
    browser.open(site.url)
    browser.click("Letters")
    browser.click("Last")
    assert (browser.texts(".count"), browser.cards()) == (["60 records, page 3 of 3"], LETTERS[50:])
    assert not [url for url in browser.requests() if "verb=" in url]
    browser.click("Letter 60")
    [xml] = browser.evaluate("[...document.querySelectorAll('.formats a')].slice(0, 1).map(String)")
    assert b">Letter 60</" in send(xml).body


def test_beside_a_static_repository_and_under_a_strict_policy(servers, browser, tmp_path):
    root, port = servers.folder(), free_port()
    run("build", archive(tmp_path, static_repository=True), "--out", root / "any")
    servers.nginx(port, root, "add_header Content-Security-Policy \"default-src 'self'\";")
    assert_a_reader_finds_the_way(browser, f"http://127.0.0.1:{port}/any/index.html")
    assert browser.evaluate("getComputedStyle(document.body).margin") != "8px"


@pytest.mark.parametrize("host", HOSTS)
def test_only_a_browser_that_asks_nothing_is_led_to_the_page(servers, tmp_path, host):
    url = publish(servers, host, archive(tmp_path), path="/a%20b/oai").url
    for shared in ["", "?fbclid=IwAR-verb_1", "/?utm_source=a&from=timeline&proverb=1"]:
        led = send(url + shared, headers=BROWSER)
        page = f"{url}/index.html{shared.lstrip('/')}"
        assert led.status == 302 and page.endswith(led.getheader("Location"))
    queries = [("", {}), ("", JAVA), ("?fbclid=1", {}), ("?verb=x", BROWSER), ("?a&verb", BROWSER)]
    for query, headers in queries:
        assert b'code="badVerb"' in send(url + query, headers=headers).body
    assert send(f"{url}?%76erb=Identify", headers=BROWSER).status == 200


def test_text_stays_text_and_every_view_is_usable(servers, browser, tmp_path, picture):
    picture += "/thumb"
    site = publish(servers, "nginx", archive(tmp_path, picture, name=MARKUP))
    page = f"{site.url}/index.html"
    for query in ["", "set=s", "q=bold", "q=bold&view=gallery", f"record={local('markup')}"]:
        browser.open(f"{page}?{query}")
        assert MARKUP in browser.texts("main")[0]
        assert browser.texts("[onerror], b, [href^=javascript], [src^=javascript]") == []
        browser.assert_usable()
    browser.open(f"{page}?set=&page=2")
    browser.assert_usable()
    browser.search("UNESCO")
    assert browser.attributes(".cards li", "dir") == ["rtl"]
    for name in ["gone", "never"]:
        browser.open(f"{page}?record={local(name)}")
        assert "No record here" in browser.text()
    browser.search("harbour")
    browser.click("Harbour")
    browser.do("await page.waitForFunction(() => document.querySelector('img').naturalWidth)")
    assert {url for url in browser.requests() if not url.startswith(site.url)} == {picture}
    browser.open(page)
    browser.click("Copy", "button")
    assert browser.do("return page.evaluate(() => navigator.clipboard.readText())") == site.url


def test_record_page_leads_to_the_record_and_is_no_link_there(servers, browser, tmp_path, picture):
    picture += "/thumb"
    fields = {"identifier": "{record_page}", "edm:preview": {"text": picture}}
    sources = [{"files": "*.jsonl", "fields": fields}]
    write(configure(tmp_path, sources=sources), [{"id": name, "title": name} for name in AWKWARD])
    site = publish(servers, "nginx", tmp_path)
    for record in site.harvester.records():
        browser.open(dict(record.values)["identifier"])
        assert browser.texts("h1") == [dict(record.values)["title"]]
        assert browser.texts("dd a[href*=records]") == []
        browser.open(f"{site.url}/index.html?{urlencode({'record': record.identifier})}")
        assert browser.evaluate("location.href") == dict(record.values)["identifier"]
        assert browser.attributes(".media img", "src") == [picture]


def test_a_slow_cut_or_lost_answer_leaves_nothing_false_on_show(servers, browser, tmp_path):
    page = publish(servers, "nginx", archive(tmp_path)).url + "/index.html"
    browser.open(page)
    browser.do("await page.route('**/words-*', (route) => (seen.held = route))")
    browser.click("Letters", settles=False)
    browser.wait_until_held()
    browser.click("All records")
    browser.do(
        "await seen.held.continue(); await (await seen.held.request().response()).finished()"
    )
    browser.do("delete seen.held; await page.unrouteAll(); await page.evaluate('0')")
    assert browser.texts("#view h2, .count") == ["All records", "64 records, page 1 of 3"]

    cut = (
        "async (route) => route.fulfill({body: (await (await route.fetch()).text()).slice(0, 45)})"
    )
    for spoil, said in [("(route) => route.abort()", "could not be reached"), (cut, "cut short")]:
        browser.open(f"{page}?set=letters")
        browser.do(f"await page.route(/verb=|oai-data/, {spoil})")
        browser.click("Next")
        assert said in browser.texts("#failure")[0] and browser.cards() == LETTERS[:25]
        browser.do("await page.unrouteAll()")
        browser.click("Try again", "button")
        assert (browser.cards(), browser.texts("#failure p")) == (LETTERS[25:50], [])

    browser.do("await page.route(/catalogue.json/, () => {}, {times: 1})")
    browser.click("Last", settles=False)
    browser.click("Try again", "button")
    assert browser.cards() == LETTERS[50:]


def test_a_large_archive_loads_little_and_its_controls_are_near(servers, browser, tmp_path):
    records = [
        {"id": n, "title": f"common word{n % 7} unique{n}x", "sets": [f"s{n % 600}"]}
        for n in range(3000)
    ]
    write(configure(tmp_path), records)
    browser.open(publish(servers, "nginx", tmp_path).url + "/index.html")
    assert browser.do("return page.evaluate('document.body.scrollHeight')") < 2000
    browser.do("await page.getByLabel('Filter the sets').fill('s599')")
    assert browser.texts("tr:visible [data-set]") == ["All records", "s599"]
    browser.requests()
    assert browser.search("unique2345x common") == ["common word0 unique2345x"]
    assert len(browser.requests()) <= 6
    assert browser.search("word3") == [record["title"] for record in records[3::7][:25]]
    browser.do("await page.keyboard.press('Tab'); await page.keyboard.press('Enter')")
    assert browser.attributes(":focus", "id") == ["filters"]
    browser.click("Next")
    browser.wait_for("429 records, page 2 of 18")
    browser.do("await page.keyboard.press('Enter')")
    browser.wait_for("page 3 of 18")
