"""How a visitor understands a record on the page for people, and keeps their place."""

from archives import configure, local, write
from hosting import publish
from test_page import LETTERS, archive
from test_page_search import EDUCATIONAL, open_page
from tool import run

FIRST = f"record={local('r0')}"
MODS = """<mods xmlns="http://www.loc.gov/mods/v3"><titleInfo><title>Tea &amp; &lt;silk></title>
</titleInfo><subject valueURI="https://x.org/?a=1&amp;b=&quot;&lt;"><topic>Tea</topic></subject>
<location><url access="preview">%s</url></location></mods>"""


def links(browser, selector):
    return dict(zip(browser.texts(selector), browser.attributes(selector, "href"), strict=True))


def test_pictures_and_files_need_no_richer_format(servers, visitor, tmp_path, picture):
    files = {
        "edm:isShownBy": f"{picture}/full.jpg",
        "edm:hasView": [f"{picture}/back.jpg", f"{picture}/told.mp3"],
    }
    records = [
        {"title": "Card", **files, "edm:preview": f"{picture}/small", "donor": "Quagga"},
        {"title": "Song", "edm:isShownBy": f"{picture}/play/1", "type": "Sound"},
        {"title": "Scan", "identifier": f"{picture}/a b.png"},
        {"title": "Lost", "edm:object": f"{picture}/missing", "edm:preview": f"{picture}/small"},
        {"title": "Companion"},
        {"title": "Gone", "edm:preview": f"{picture}/Quagga.jpg"},
    ]
    (tmp_path / "r4.mods.xml").write_text(MODS % f"{picture}/of-mods")
    open_page(servers, visitor, tmp_path, records, FIRST, withdrawn=["r5"])
    assert visitor.texts(".formats a") == ["oai_dc"]
    assert links(visitor, ".files a") == {
        "Open the full file": f"{picture}/full.jpg",
        "Recording 3": f"{picture}/told.mp3",
    }
    assert visitor.attributes(".views img, audio", "src") == [
        f"{picture}/told.mp3",
        f"{picture}/back.jpg",
    ]
    visitor.assert_usable()
    for title, shown in {
        "Card": "full.jpg",
        "Scan": "a%20b.png",
        "Lost": "small",
        "Companion": "of-mods",
    }.items():
        visitor.search(title)
        visitor.click(title)
        loaded = "() => document.querySelector('.media img').naturalWidth"
        visitor.do(f"await page.waitForFunction({loaded})")
        assert visitor.attributes(".picture img", "src") == [f"{picture}/{shown}"]
    visitor.search("Song")
    visitor.click("Song")
    assert links(visitor, ".media a, .media img") == {"Play the recording": f"{picture}/play/1"}

    run("build", tmp_path, "--out", site := servers.folder())
    of_page = [*site.rglob("*.html"), *(site / "oai-data/page").iterdir()]
    assert not [path for path in of_page if "quagga" in path.read_text().lower()]


def test_codes_are_put_into_words_and_values_lead_on(servers, visitor, tmp_path):
    dates = {"1900~": "about 1900", "Easter 1890": "Easter 1890"}
    shared = {"subject": "Tea & silk", "creator": "Lin, Wei", "coverage": "福州"}
    record = {
        "title": ["Ledger", "账簿"],
        **shared,
        "date": list(dates),
        "type": ["http://purl.org/dc/dcmitype/StillImage", "Image", "Postkarte"],
        "language": ["zho", "ger", "x-own"],
        "rights": ["Ask the family.", EDUCATIONAL],
        "about": {"rights": "https://creativecommons.org/licenses/by-sa/4.0/"},
        "datestamp": "2020-01-02T03:04:05Z",
    }
    others = [{"title": name, name: value} for name, value in shared.items()]
    open_page(servers, visitor, tmp_path, [record, *others], FIRST)
    assert list(visitor.definitions().items()) == [
        ("Other title", ["账簿"]),
        ("Creator", ["Lin, Wei"]),
        ("Subject", ["Tea & silk"]),
        ("Date", list(dates.values())),
        ("Type", ["Image", "Postkarte"]),
        ("Language", ["Chinese", "German", "x-own"]),
        ("Place or period", ["福州"]),
        ("Rights", ["In Copyright – Educational Use Permitted", "Ask the family."]),
        ("Held by", ["Images & Documents"]),
        ("Contact", ["oai@example.org"]),
        ("Licence of the metadata", ["CC BY-SA 4.0 (Attribution – Share alike)"]),
        ("Last changed", ["January 2, 2020"]),
        ("OAI identifier", [local("r0")]),
        ("Formats", ["oai_dc "]),
    ]
    visitor.assert_usable()
    for name, value in shared.items():
        visitor.click(value)
        assert visitor.cards() == ["Ledger", name]
        visitor.back()


def test_the_page_speaks_the_archives_language(servers, visitor, tmp_path):
    record = {"title": "Hafen", "date": "1900~", "language": "zho", "rights": EDUCATIONAL}
    entry = {"files": "*.jsonl", "text_language": "zh-Hans"}
    for settings, language, search, values in [
        ({"text_language": "de"}, "de", "Suchen", {"um 1900", "Chinesisch"}),
        ({"sources": [entry]}, "zh", "搜索", {"约1900", "中文"}),
        ({"text_language": "fi"}, "en", "Search", {"about 1900", "Chinese"}),
    ]:
        open_page(servers, visitor, tmp_path, [record], description="Über uns", **settings)
        assert visitor.attributes("html", "lang") == [language]
        assert visitor.texts("#search button") == [search]
        places = [visitor.text().index(text) for text in ["Über uns", "Hafen", "OAI-PMH"]]
        assert places == sorted(places)
        visitor.assert_usable()
        visitor.click("Hafen")
        assert values <= set(visitor.texts("dd"))
        assert ("Rights" in visitor.definitions()) == (language == "en")


def test_an_open_tab_notices_a_new_build(servers, visitor, tmp_path):
    records = [{"id": number, "title": f"Old title {number}"} for number in range(10, 80)]
    write(configure(tmp_path), records)
    site = publish(servers, "nginx", tmp_path)
    visitor.open(f"{site.url}/index.html")
    assert visitor.search("title 42") == ["Old title 42"]

    def republish(records):
        write(tmp_path, records)
        run("build", tmp_path, "--out", site.built, "--base-url", site.url)
        run("deploy", site.built, site.live)

    records[32] |= {"title": "New title 42", "sets": ["new"]}
    republish(records)
    assert visitor.search("title 42") == ["New title 42"]
    visitor.click("New title 42")
    visitor.click("new")
    assert visitor.cards() == ["New title 42"]

    # This publish comes amid a search, and takes away the file that the search is waiting for.
    visitor.open(f"{site.url}/index.html")
    visitor.do("await page.route('**/words-*', (route) => (seen.held ??= []).push(route))")
    visitor.do(
        "await page.locator('#search-words').fill('new'); await page.keyboard.press('Enter')"
    )
    visitor.wait_until_held()
    republish([{"id": 1, "title": "New first", "sets": ["new"]}, *records])
    visitor.do("await page.unrouteAll({behavior: 'ignoreErrors'}); delete seen.held")
    visitor.settle()
    assert visitor.cards() == ["New first", "New title 42"]
    visitor.click("Images & Documents")
    assert "71 records" in visitor.text()
    visitor.assert_usable()


def test_back_and_reload_keep_the_place(servers, visitor, tmp_path):
    visitor.open(publish(servers, "nginx", archive(tmp_path)).url + "/index.html?q=letter")
    place = "[Math.round(scrollY), document.activeElement.textContent]"
    visitor.do("await page.getByRole('link', {name: 'Letter 23'}).focus()")
    before = visitor.evaluate(place)
    assert before[0] > 200
    visitor.reload()
    assert visitor.evaluate(place) == before
    visitor.click("Letter 23")
    visitor.back()
    assert visitor.evaluate(place) == before

    visitor.click("Letter 20")
    for _ in range(3):
        visitor.click("Next")
    assert visitor.texts("h1") == ["Letter 23"]
    visitor.assert_usable()
    visitor.click("Back to the results")
    assert (visitor.cards(), visitor.texts(":focus")) == (LETTERS[:25], ["Letter 23"])
    assert 0 < visitor.evaluate("document.activeElement.getBoundingClientRect().top") < 820
    visitor.click("Letter 25")
    visitor.click("Next")
    assert visitor.cards() == LETTERS[25:50]


def test_an_odd_address_or_a_slow_line_gives_the_view_asked_for(servers, visitor, tmp_path):
    site = publish(servers, "nginx", archive(tmp_path))
    visitor.open(f"{site.url}?fbclid=IwAR0")
    visitor.wait_for("OAI-PMH base URL")
    visitor.open(f"{site.url}/index.html?fbclid=IwAR0&set=letters&page=99")
    assert visitor.texts(".count") == ["60 records, page 3 of 3"]
    assert (visitor.cards(), visitor.query()[-7:]) == (LETTERS[50:], "&page=3")
    visitor.open(f"{site.url}/index.html?set=s&page=99")
    assert visitor.texts(".count") == ["1 record"]
    visitor.assert_usable()

    # On a slow line the page is drawn before its script has come.
    visitor.do("await page.route(/catalogue.js$/, () => {})")
    visitor.do("await page.goto(%s, {waitUntil: 'commit'})", f"{site.url}?q=letter")
    visitor.wait_for("Images & Documents")
    assert (visitor.texts("#home:visible"), visitor.query()) == ([], "?q=letter")
