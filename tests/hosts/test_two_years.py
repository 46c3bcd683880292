"""An archive's first publish and its next one, with clicks alone."""

import shutil

import openpyxl
from ftp import PASSWORD, Ftp
from harvester import Harvester, send
from previewing import Mouse, start
from servers import free_port
from test_bucket import files
from tool import PROJECT, accepted

HEADINGS = ["Inventory no.", "Title", "Date", "Type", "Rights", "Photographer"]
PHOTOS = [
    ["P-1", "Market day", "1901", "Photograph", "Out of copyright", "Ann Roe"],
    ["P-2", "The flood", "1912", "snap", "Ask the museum", "Bo Doe"],
    ["P-3", "An outing", "1920", "snap", "Ask the museum", "Bo Doe"],
]
CARDS = [["C-1", "The bridge", "1899", "Postcard", "Free with credit", "Cy Poe"]]
MAPS = [["M-1", "Plan of the mill", "1850", "Map", "Out of copyright", "Di Moe"]]
DONORS = [["No.", "Name", "Phone"], ["D-1", "Quagga Zebra", "555 0101"]]
WORDINGS = {
    "Out of copyright": "Public Domain Mark 1.0",
    "Ask the museum": "In Copyright",
    "Free with credit": "CC BY 4.0",
}


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def press_first(user, role, start):
    user.run("await page.getByRole(%s, {name: %s}).first().click()", role, start)


def assert_published(user, url, server, count):
    assert "Published, and ready for harvesters" in user.browser.text()
    for name, prefix in [("Europeana", "edm"), ("DPLA", "mods")]:
        told = f"{name} should take the format {prefix}, and would accept {count}."
        assert told in user.browser.text()
    user.browser.assert_usable()
    for prefix in ["edm", "mods"]:
        assert accepted(prefix, url)[:2] == (count, count)
    assert not [path for path, data in files(server.root).items() if b"Quagga" in data]


def test_a_workbook_reaches_shared_hosting_and_is_kept_up(servers, browser, tmp_path):
    server, port, user = Ftp(servers, "proftpd"), free_port(), Mouse(browser)
    servers.shared_hosting(port, server.root)
    url, book = f"http://localhost:{port}/oai", tmp_path / "museum.xlsx"
    save_workbook(book, Photos=[HEADINGS, *PHOTOS], Cards=[HEADINGS, *CARDS], Donors=DONORS)
    (tmp_path / "scans").mkdir()
    pictures = sorted((PROJECT / "docs/guide/scans").iterdir())
    for row, picture in zip(PHOTOS + CARDS + MAPS, pictures, strict=True):
        shutil.copy(picture, tmp_path / f"scans/{row[0]}.jpg")
    authority = {"SSL_CERT_FILE": server.environment["SSL_CERT_FILE"]}
    browser.open(start(servers, tmp_path, env=authority) + "/")

    for sheet in ["Photos", "Cards"]:
        press_first(user, "checkbox", sheet)
    user.press("Publish what is ticked")
    user.press("Publish those that belong to public records")
    user.type("Address for harvesters", url)
    user.type("Name in identifiers", "museum.test")
    user.type("E-mail address for their questions", "feed@museum.test")
    user.press("Use these details")
    user.tick("Europeana")
    user.tick("DPLA")
    for wording, statement in WORDINGS.items():
        question = "page.getByRole('group', {name: %s})"
        answer = ".getByRole('button', {name: %s, exact: true}).click()"
        user.run(f"await {question}{answer}", wording, statement)
    user.go("Columns")
    assert "museum.xlsx, sheet Photos: 3 rows" in browser.text()
    user.go("All values of Type")
    user.type("Standard form of snap", "Photograph")
    assert "2 changed" in user.press("Use")
    browser.assert_usable()
    user.go("Files")
    assert "museum.xlsx, sheet Donors\tprivate" in browser.text()
    browser.assert_usable()

    user.go("Publish")
    user.type("Server", f"127.0.0.1:{server.port}")
    user.type("User", server.user)
    user.type("Folder", "oai")
    user.type("Password", "a guess")
    assert "password is wrong" in user.press("Try and use this target")
    user.type("Password", PASSWORD)
    assert "The target works" in user.press("Try and use this target")
    assert len(browser.texts(".cards img")) == 4
    browser.assert_usable()
    user.publish("Publish for the first time")
    assert_published(user, url, server, 4)
    assert PASSWORD not in (tmp_path / "oai-static.yaml").read_text()

    book.unlink()
    renamed = [*HEADINGS[:5], "Taken by"]
    sheets = {"Pictures": [renamed, *PHOTOS], "Cards": [HEADINGS, *CARDS], "Donors": DONORS}
    save_workbook(tmp_path / "catalogue 2028.xlsx", **sheets, Maps=[HEADINGS, *MAPS])
    browser.open(start(servers, tmp_path, env=authority) + "/")
    user.press("Yes, it is now catalogue 2028.xlsx")
    press_first(user, "button", "Yes, it is now catalogue 2028.xlsx:Pictures")
    user.press('It is now called "Taken by"')
    press_first(user, "checkbox", "Maps")
    user.press("Publish what is ticked")
    user.go("Records")
    user.go("The flood")
    user.press("Withdraw this record")
    user.go("Publish")
    user.type("Password", PASSWORD)
    user.press("Try and use this target")
    assert "1 record added, 0 changed, 1 deleted" in browser.text()
    assert browser.cards() == ["The flood", "Plan of the mill"]
    user.publish()
    assert_published(user, url, server, 4)
    assert [one.identifier[-3:] for one in Harvester(url).records() if one.deleted] == ["P-2"]
    assert b"Ann Roe" in send(f"{url}?verb=ListRecords&metadataPrefix=oai_dc").body


def test_a_new_servers_key_is_asked_about_on_the_page(servers, browser, tmp_path):
    address, environment = servers.sftp()
    home = environment["PATH"].partition(":")[0]
    open(f"{home}/known_hosts", "w").close()
    with open(f"{home}/config", "r+") as settings:
        text = settings.read().replace("BatchMode yes", "BatchMode no ")
        settings.seek(0)
        settings.write(text)
    (tmp_path / "a.csv").write_text("id,title\n1,Mill\n")
    browser.open(start(servers, tmp_path, env=environment) + "/?publish")
    user, (name, server) = Mouse(browser), address.removeprefix("sftp://").split("@")
    user.choose("Kind of target", "SFTP")
    for label, text in {"Server": server, "User": name, "Folder": "oai"}.items():
        user.type(label, text)
    assert "SHA256:" in user.press("Try and use this target")
    assert "The target works" in user.press("It is the same key")
