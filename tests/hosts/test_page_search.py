"""How a visitor finds records on the page for people."""

import random
from collections import Counter
from urllib.parse import urlencode

from archives import configure, local, write
from hosting import publish

EDUCATIONAL = "http://rightsstatements.org/vocab/InC-EDU/1.0/"


def open_page(servers, browser, folder, records, query="", **settings):
    numbered = [{"id": f"r{number}", **record} for number, record in enumerate(records)]
    write(configure(folder, **settings), numbered)
    page = publish(servers, "nginx", folder).url + "/index.html"
    browser.open(f"{page}?{query}")
    return page


def test_years_and_decades_match_dates_however_they_are_written(servers, visitor, tmp_path):
    dates = [
        "1850/1860",
        "1855-03-02",
        "ca. 1912",
        "27.05.1919",
        "3/4/1910",
        "191X",
        "1920",
        "1909",
    ]
    records = [{"title": f"Moscow {chr(65 + at) * 2}", "date": one} for at, one in enumerate(dates)]
    records += [
        {"title": "Troy", "date": ["2014-03-01T10:00:00Z", "1914"], "identifier": "18551"},
        {"title": "Century", "coverage": "18th century"},
    ]
    open_page(servers, visitor, tmp_path, records)
    for words, found in {
        "Moscow 1910s": "CC DD EE FF",
        "1910er Jahre moscow": "CC DD EE FF",
        "années 1910": "CC DD EE Troy FF",
        "1910年代": "CC DD EE Troy FF",
        "1855": "BB AA",
        "1860's": "AA",
        "1917": "FF",
        "1755": "Century",
        "1861": "",
    }.items():
        assert [title.split()[-1] for title in visitor.search(words)] == found.split(), words
    visitor.search("1910s")
    assert visitor.unfold("decade") == ["1910s 5"]
    visitor.assert_usable()


def test_results_are_ranked(servers, visitor, tmp_path):
    boilerplate = "Held by the University of Idaho."
    records = [{"title": f"Street {number}"} for number in range(30)] + [
        {"title": "In the text", "description": "A mill, and a mill."},
        {"title": "In a place", "coverage": "Mill"},
        {"title": "In a subject", "subject": "Mills"},
        {"title": "Millrace"},
        {"title": "Old mill"},
        {"title": "Mill"},
        {"title": "Its shelf mark", "identifier": "MILL"},
        {"title": "Its id", "id": "mill"},
        {"title": "Street fair", "description": "A zeppelin"},
        {"title": "Zeppelin", "description": "Over a street"},
        {"title": "View of Idaho from University Hill"},
        {"title": "Campus, University of Idaho"},
    ]
    open_page(servers, visitor, tmp_path, [{**one, "source": boilerplate} for one in records])
    assert visitor.search("mill") == [record["title"] for record in records[37:29:-1]]
    assert visitor.search(local("r7"))[0] == "Street 7"
    assert visitor.search("street zeppelin") == ["Zeppelin", "Street fair"]
    assert visitor.search("University of Idaho")[:2] == [
        "Campus, University of Idaho",
        "View of Idaho from University Hill",
    ]
    visitor.assert_usable()


def test_a_word_is_found_as_people_type_it(servers, visitor, tmp_path):
    typed = {
        "Łódź": ["lodz", "ŁÓDŹ"],
        "Straße": ["strasse", "STRAßE", "Straßen"],
        "O’Brien": ["obrien", "O'Brien", "brien"],
        "A horse": ["horses", "the horse's"],
        "Two cities": ["city"],
        "Old maps": ["map"],
        "Photograph, Moscow": ["photos of Moscow"],
        "Müller": ["muller", "mueller"],
        "Schroeder": ["Schröder"],
        "Ærøskøbing": ["aeroskobing"],
        "Þingvellir": ["thingvellir"],
        "L’église": ["eglise"],
        "Hawaiʻi": ["hawaii"],
        "Kırşehir İli": ["kirsehir ili"],
        "ΟΔΟΣ": ["οδός"],
        "ﬁnch №5": ["finch no5"],
        "ひがし 서울 กรุงเทพ हिन्दी": ["ひがし", "서울", "กรุงเทพ", "हिन्दी"],
        "Die 1920er Jahre": ["1920er"],
        "The Who": ["the who"],
        "constructor": ["constructor"],
    }
    open_page(servers, visitor, tmp_path, [{"title": title, "language": "de"} for title in typed])
    for title, searches in typed.items():
        for words in [title, *searches]:
            assert (visitor.search(words), visitor.texts(".notice")) == ([title], []), words
    visitor.assert_usable()


def test_a_search_that_misses_shows_the_nearest_and_a_way_on(servers, visitor, tmp_path):
    titles = ["Mill dam", "Mill pond", "Mill wheel", "Harbour dam", "Harbour"]
    records = [{"title": title, "sets": [title.split()[0]]} for title in titles]
    page = open_page(servers, visitor, tmp_path, records)
    assert visitor.search("mill dam zebra") == ["Mill dam"]
    assert "No record has all of these words" in visitor.text()
    assert "Not found: zebra" in visitor.text()
    assert visitor.search("mill harbour")[:2] == ["Harbour dam", "Harbour"]
    visitor.assert_usable()
    visitor.click("mill (3)")
    assert (visitor.cards(), visitor.texts(".notice")) == (titles[:3], [])
    visitor.open(f"{page}?set=Mill")
    assert visitor.search("harbour") == []
    visitor.assert_usable()
    visitor.click("Search all records")
    assert visitor.cards() == ["Harbour", "Harbour dam"]


def test_filters_and_orders_are_in_the_address(servers, visitor, tmp_path):
    columns = "title date type subject coverage sets datestamp".split()
    rows = [
        ["Mill A", "1912-05-01", "StillImage", ["Mills", "C++"], "Troy", ["a:b"], "2020-01-02"],
        ["Mill B", "1912-01-09", "Image", ["mills"], ["Troy", "1910s"], ["a"], "2020-01-04"],
        ["Mill C", "1899/1901", "Text", ["Mills", "C"], "Moscow", ["A"], "2020-01-01"],
        ["Mill D", "undated", "Text", ["Dams"], "Moscow", [], "2020-01-03"],
    ]
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    open_page(servers, visitor, tmp_path, records, "q=mill", sets={"a": "Album"})
    assert {name: visitor.unfold(name) for name in "decade type subject place set".split()} == {
        "decade": ["1890s 1", "1900s 1", "1910s 2"],
        "type": ["Image 2", "Text 2"],
        "subject": ["Mills 3", "C 1", "C++ 1", "Dams 1"],
        "place": ["Moscow 2", "Troy 2"],
        "set": ["Album 2", "A 1", "b 1"],
    }
    visitor.assert_usable()
    for order, letters in {
        "Oldest first": "CBAD",
        "Newest first": "ABCD",
        "Last changed first": "BDAC",
        "Best match first": "ABCD",
    }.items():
        visitor.unfold("order")
        visitor.click(order)
        assert "".join(title[-1] for title in visitor.cards()) == letters
    for name, value in [("order", "Oldest first"), ("subject", "Mills"), ("decade", "1910s")]:
        visitor.unfold(name)
        visitor.click(value)
    assert visitor.query() == "?q=mill&order=oldest&subject=Mills&decade=1910"
    visitor.reload()
    assert (visitor.cards(), visitor.unfold("place")) == (["Mill B", "Mill A"], ["Troy 2"])
    visitor.assert_usable()
    visitor.click("Remove the filter 1910s")
    assert visitor.search("moscow") == ["Mill C"]


def test_a_result_shows_what_tells_it_apart(servers, visitor, tmp_path, picture):
    twin = {"title": "Main Street", "date": "1900~", "type": "StillImage", "rights": EDUCATIONAL}
    reserved = ["All rights reserved", "https://creativecommons.org/publicdomain/zero/1.0/"]
    records = [
        {**twin, "edm:preview": f"{picture}/small", "edm:isShownBy": f"{picture}/full.jpg"},
        {**twin, "edm:isShownBy": f"{picture}/master.tif"},
        {"title": "Letter", "creator": "Lin", "date": "Easter 1890", "rights": reserved},
    ]
    open_page(servers, visitor, tmp_path, records, "set=")
    assert [card.split("\n") for card in visitor.texts(".cards li")] == [
        ["Main Street", "about 1900 · Image · r0", "In Copyright – Educational Use Permitted"],
        ["Main Street", "about 1900 · Image · r1", "In Copyright – Educational Use Permitted"],
        ["Letter", "Lin · Easter 1890", "All rights reserved"],
    ]
    assert visitor.attributes(".cards img", "src") == [f"{picture}/small"]
    visitor.assert_usable()


def test_a_catalogue_of_several_volumes_agrees_with_a_plain_filter(servers, browser, tmp_path):
    rng = random.Random(1)
    words = [f"w{letter}x" for letter in "abcdefghijkl"]
    weights = [2.0**-rank for rank in range(len(words))]
    records = [
        {
            "title": " ".join([f"n{number}", *rng.choices(words, weights, k=3)]),
            "subject": rng.choices(words, weights)[0].upper() + "S!",
            "date": str(rng.randrange(1850, 1950)),
        }
        for number in range(12_500)
    ]
    page = open_page(servers, browser, tmp_path, records)
    for word, decade in [(words[0], "185"), (words[3], "190"), (words[8], "194")]:
        browser.requests()
        browser.open(f"{page}?{urlencode({'q': word, 'decade': decade + '0', 'order': 'oldest'})}")
        assert not [url for url in browser.requests() if url.endswith("-subject.json")]
        found = [one for one in records if word in str(one).lower() and one["date"][:3] == decade]
        assert browser.texts(".count")[0].startswith(f"{len(found):,} records")
        by_title = {one["title"]: one["date"] for one in found}
        assert [by_title[title] for title in browser.cards()] == sorted(by_title.values())[:25]
        counts = Counter(one["subject"] for one in found)
        best = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:6]
        assert browser.unfold("subject")[:6] == [f"{value} {count}" for value, count in best]
    browser.open(f"{page}?set=")
    assert len(browser.unfold("subject")) == 7
    browser.click("Show more", "button")
    assert len(browser.unfold("subject")) == len(words)
    for number in [0, 7777, 12_499]:
        assert browser.search(f"r{number}")[0] == records[number]["title"]


def test_what_the_page_shows_in_words_is_found_by_them(servers, browser, tmp_path):
    public = "http://creativecommons.org/publicdomain/mark/1.0/"
    records = [
        {"title": "Moscow mill", "type": "StillImage", "date": "1912", "rights": public},
        {"title": "Moscow bank", "type": "Photograph", "date": "1925", "sets": ["fs"]},
        {"title": "Mill, Moscow", "type": "Text", "date": "1917", "language": "ger"},
        {"title": "Hauptbahnhof", "language": "de", "description": "Der Teehandel am Bahnhof"},
        {"title": "Güterbahnhof", "language": "de"},
    ]
    open_page(servers, browser, tmp_path, records, sets={"fs": "Fox Studio"})
    for words, found in {
        "pictures of Moscow 1910s": [0],
        "photographs": [0, 1],
        "German": [2, 3, 4],
        "public domain": [0],
        "fox studio": [1],
        "Moscow 1910-1919": [0, 2],
        "Bahnhof": [3, 4],
        "Tee": [3],
    }.items():
        assert sorted(browser.search(words)) == sorted(records[at]["title"] for at in found), words
    assert browser.search('"mill moscow"')[0] == "Mill, Moscow"
    assert browser.search('"moscow mill"')[0] == "Moscow mill"


def test_filters_join_spellings_and_widen_within_a_field(servers, visitor, tmp_path, picture):
    records = [
        {"title": "A", "subject": "Mills.", "date": "1901", "rights": EDUCATIONAL},
        {"title": "B", "subject": "Mills", "coverage": "1920-1935"},
        {"title": "C", "subject": "Dams", "date": "1950"},
        {"title": "D", "subject": "Weirs", "date": "1960"},
    ]
    records = [{**one, "edm:preview": f"{picture}/small"} for one in records]
    open_page(servers, visitor, tmp_path, records, "set=")
    assert visitor.attributes(".cards", "class")[0].endswith("gallery")
    assert visitor.evaluate("document.querySelector('.cards').getBoundingClientRect().top") < 400
    assert visitor.unfold("subject") == ["Mills 2", "Dams 1", "Weirs 1"]
    assert visitor.unfold("decade") == ["1900s 1", "1920s 1", "1930s 1", "1950s 1", "1960s 1"]
    assert visitor.unfold("rights") == ["In Copyright – Educational Use Permitted 1"]
    visitor.assert_usable()
    for value in ["Mills", "Dams"]:
        visitor.unfold("subject")
        visitor.click(value)
    assert visitor.cards() == ["A", "B", "C"]
    visitor.unfold("decade")
    visitor.do("await page.getByLabel('From year').fill('1933')")
    visitor.do("await page.getByLabel('To year').fill('1970'); await page.keyboard.press('Enter')")
    visitor.settle()
    assert visitor.cards() == ["B", "C"]
