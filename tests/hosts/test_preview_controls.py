"""Every control of the preview, by mouse and by keyboard."""

import pytest
import yaml
from archives import configure
from harvester import send
from previewing import Keyboard, Mouse, start
from servers import free_port
from tool import report

SHEET = """Ref,Old no.,Caption,Maker,Words,Box,Use,Scan,Terms
a1,7a,Mill,Ann,wheels/water,North,show,mill.jpg,In Copyright
a2,8a,Dam,Bo,water,South,show,dam 2.jpg,
a3,9a,,Cy,paper,South,wait,diary.jpg,
"""
ENTRY = {"files": "a.csv", "id": "Ref", "sets": "none", "auto": False}
ENTRY |= {"fields": {"title": "Caption", "rights": "Terms", "creator": "Maker"}}
ENTRY |= {"ignore": ["Old no.", "Words", "Box", "Use", "Scan"]}


@pytest.fixture(params=[Mouse, Keyboard])
def user(request, browser):
    return request.param(browser)


@pytest.fixture
def root(servers, browser, tmp_path):
    path = configure(tmp_path, sources=[ENTRY]) / "oai-static.yaml"
    path.write_text("# Ours\n" + yaml.safe_dump(yaml.safe_load(path.read_text())))
    (tmp_path / "a.csv").write_text(SHEET)
    browser.open((root := start(servers, tmp_path)) + "/")
    return root


def served(root, prefix="oai_dc"):
    return send(f"{root}/oai?verb=ListRecords&metadataPrefix={prefix}").body.decode()


def test_columns(user, browser, root, tmp_path):
    before = (tmp_path / "oai-static.yaml").read_bytes()
    user.go("Columns")
    assert "3 records, 3 changed" in user.choose("Use of Words", "Public: Subject")
    assert "1 changed" in user.choose("Splitting of Words", "Split at /")
    user.choose("Role of Maker", "Role: photographer")
    user.choose("Use of Box", "A set that groups records")
    user.choose("Box is also shown as", "Also shown: Place")
    user.choose("Use of Old no.", "The id of each record")
    assert "0 records" in user.choose("Use of Use", "Decides which rows are public")
    assert "2 records (before: 0)" in user.tick("show (2)")
    assert browser.do("return page.evaluate('document.activeElement.type')") == "checkbox"
    user.choose("Use of Maker", "Private")
    browser.assert_usable()
    records = served(root)
    wanted = [":7a<", "<dc:subject>wheels<", "<setSpec>North<", "<dc:coverage>South<"]
    assert all(part in records for part in wanted)
    assert not any(part in records for part in ["a1", "9a", "Ann", "show"])
    assert report("check", tmp_path)["problems"] == []

    for _ in range(9):
        assert user.press("Undo").startswith("Undone")
    assert (tmp_path / "oai-static.yaml").read_bytes() == before
    assert (tmp_path / "a.csv").read_text() == SHEET


def test_a_goal_is_reached_and_no_record_s_own_rights_are_replaced(user, browser, root):
    user.go("Goal")
    user.tick("Europeana")
    user.choose("Kind of thing", "Photograph")
    assert "Europeana: 0 of 3 accepted" in browser.text()
    assert 'a.csv, row 4: column "Caption"' in browser.text()
    browser.assert_usable()
    user.choose("Rights", "CC BY 4.0")
    link = "Link to each item's picture or file"
    user.type(link, "nowhere")
    assert "is no web address" in user.press("Use this address")
    user.type(link, "https://x.org/scans/")
    user.choose(f"Put a column into: {link}", "Scan")
    browser.wait_for("https://x.org/scans/dam%202.jpg")
    browser.assert_usable()
    assert "Europeana would accept 2 (before: 0)" in user.press("Use this address")
    records = served(root, "edm")
    assert "/vocab/InC/1.0/" in records and "/licenses/by/4.0/" in records

    user.go("For all records")
    user.type(link, "https://y.org/{file}")
    user.run(f"await {user.control('textbox', link)}.press('Enter')")
    user.type("Link to each item's page", "https://x.org/items/{Ref}")
    user.press("Use this address")
    user.choose("Language of the items", "German")
    user.choose("Language of your descriptions", "English")
    user.choose("Who may see the items", "open access")
    user.choose("Rights for Europeana", "Copyright Not Evaluated")
    user.type("Holding institution", "Mill & Dam Trust")
    user.press("Use this name")
    user.press("Use it in place of “Terms”")
    browser.assert_usable()
    records = served(root, "edm")
    wanted = ["y.org/mill.jpg", "x.org/items/a1", ">de<", '"en">Mill<', "Mill &amp; Dam Trust"]
    assert all(part in records for part in wanted) and "/InC/" not in records
    assert "would accept 0" in user.choose("Rights", "Not set")

    user.go("Goal")
    assert "BASE would accept 2" in user.tick("BASE")
    assert "Europeana would" not in user.tick("Europeana")


def test_a_takedown_and_what_a_publish_would_change(user, browser, root, tmp_path, servers):
    configured = (tmp_path / "oai-static.yaml").read_text().replace("oai@", "ab@")
    local = f"http://127.0.0.1:{free_port()}/oai\nrepository_identifier: x.org"
    (tmp_path / "oai-static.yaml").write_text(
        configured.replace("https://test.example.org/oai", local)
    )
    browser.wait_for("127.0.0.1")
    user.go("Publish")
    user.choose("Kind of target", "A folder on this computer")
    user.type("Folder", str(live := servers.folder() / "oai"))
    user.press("Try and use this target")
    assert "3 records added" in browser.text()
    user.publish("Publish for the first time")
    assert "Sent, but not ready yet" in browser.text() and "0 records added" in browser.text()

    user.go("Records")
    user.go("Dam")
    assert "2 records (before: 3)" in user.press("Withdraw this record")
    assert browser.texts("h2")[0] == "Left out: Dam"
    browser.assert_usable()
    assert "3 records" in user.press("Put this record back")
    user.press("Undo")
    user.go("Columns")
    user.choose("Use of Maker", "Public: Contributor")
    user.choose("Use of Terms", "Private")
    user.go("Publish")
    assert "0 records added, 2 changed, 1 deleted" in browser.text()
    user.go("Mill")
    assert browser.texts("del") == ["Ann", "In Copyright"] and browser.texts("ins") == ["Ann"]
    browser.assert_usable()

    user.go("Columns")
    user.choose("Use of Old no.", "The id of each record")
    user.go("Publish")
    assert browser.texts("h3")[0].startswith("Is this meant?")
    assert "may be among the new records" in browser.texts(".loss")[0]
    assert "Dam" in browser.texts(".loss")[0]
    browser.assert_usable()
    for number in range(len(browser.texts(".loss"))):
        assert browser.attributes("#publish", "disabled") == [""]
        browser.do("await page.getByLabel('I mean this').nth(%s).check()", number)
    user.publish()
    assert (live / "oai-data/items/a/id-7a.xml").exists()


def test_housekeeping_needs_no_yaml(user, browser, root, tmp_path):
    user.go("Start")
    (tmp_path / "a.csv").rename(tmp_path / "b.csv")
    browser.wait_for("Is one of these the same table")
    assert "3 records" in user.press('Yes, it is now b.csv, with 3 rows: "Mill", "Dam"')
    (tmp_path / "b.csv").write_text(SHEET.replace("Maker", "Taken by"))
    browser.wait_for("1 question to answer")
    browser.assert_usable()
    user.press('It is now called "Taken by"')
    assert "<dc:creator>Ann<" in served(root)
    user.type("Address for harvesters", "no address")
    assert "Nothing was changed" in user.press("Use these details")


def test_advice_on_spellings_is_one_button(user, servers, browser, tmp_path):
    (configure(tmp_path) / "a.csv").write_text("id,title,date\na,Mill,27.05.1902\n")
    browser.open((root := start(servers, tmp_path)) + "/oai/index.html?goal")
    user.tick("BASE")
    user.go("Problems")
    user.press("Publish values in their standard forms")
    assert "1902-05-27" in served(root) and "ISO 8601" not in browser.text()


def test_a_first_configuration_is_named_and_saved(user, servers, browser, tmp_path):
    (tmp_path / "a.csv").write_text("id,title\na,Mill\n")
    browser.open(start(servers, tmp_path) + "/oai/index.html?start")
    user.type("Name", "Town Archive")
    user.type("Address for harvesters", "https://town.example.org/oai")
    user.type("E-mail address for their questions", "ab@example.org")
    user.type("A sentence about the collection", "Mills: old & new")
    user.press("Use these details")
    assert not (path := tmp_path / "oai-static.yaml").exists()
    assert "is saved" in user.press("Save")
    saved = yaml.safe_load(path.read_text())
    assert [saved[key] for key in ["name", "base_url", "admin_email", "description"]] == [
        "Town Archive",
        "https://town.example.org/oai",
        "ab@example.org",
        "Mills: old & new",
    ]
