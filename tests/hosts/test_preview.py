"""`preview` in headless Chromium, and `init` on a terminal."""

import os
import pty
import subprocess

import pytest
from archives import configure
from harvester import Harvester, send
from servers import free_port
from test_page import MARKUP
from tool import BINARY, report, run

SHEET = """id,title,date,Donor,public
a,Mill,27.05.1902,Ann Secret,yes
b,Dam,the war years,"{markup}",yes
c,Diary,1900,Ann Secret,no
""".format(markup=MARKUP.replace('"', '""'))


@pytest.fixture
def preview(servers, tmp_path):
    (configure(tmp_path, normalise=True) / "a.csv").write_text(SHEET)
    servers.start([BINARY, "preview", tmp_path, "--port", port := free_port()], port)
    return f"http://127.0.0.1:{port}/oai"


def row_of(browser, name):
    return next(row for row in browser.texts(".review tbody tr") if row.startswith(name))


def test_an_archivist_sees_what_becomes_public_and_what_does_not(browser, preview):
    browser.open(preview.removesuffix("oai"))
    browser.assert_usable()
    browser.click("Records")
    browser.click("Mill")
    assert row_of(browser, "date").split() == [
        "date",
        "27.05.1902",
        "date",
        "cleaned",
        "1902-05-27",
    ]
    assert row_of(browser, "Donor").split() == ["Donor", "Ann", "Secret", "not", "published"]
    browser.assert_usable()

    browser.click("Fields")
    assert all(
        part in row_of(browser, "Donor")
        for part in ["3 of 3", "not public", "Ann Secret × 2", MARKUP[:60]]
    )
    assert "public in 2" in row_of(browser, "title") and "0 of 2" in row_of(browser, "rights")
    browser.assert_usable()

    browser.click("Problems")
    assert "0 of 2 records would be accepted." in browser.text()
    browser.assert_usable()
    browser.click("unknown field")
    assert browser.cards() == ["Mill", "Dam"] * 2
    browser.assert_usable()
    browser.click("Dam")
    assert MARKUP in row_of(browser, "Donor") and '"the war years"' in browser.text()
    assert browser.texts("img, b") == []

    browser.click("Left out")
    browser.click("oai:test.example.org:c")
    assert 'held back by its field "public"' in browser.text()
    browser.assert_usable()


def test_the_browser_follows_edits_and_a_mistake_leaves_the_last_good_state(
    browser, preview, tmp_path
):
    browser.open(f"{preview}/index.html?set=")
    (tmp_path / "a.csv").write_text(SHEET.replace("a,Mill", "z,Windmill"))
    browser.wait_for("Windmill")
    (tmp_path / "b.yaml").write_text("title: [")
    browser.wait_for("b.yaml:")
    assert browser.cards() == ["Dam", "Windmill"]
    browser.assert_usable()
    (tmp_path / "b.yaml").unlink()
    configure(tmp_path, name="Renamed", base_url="https://other.example.org/moved")
    browser.wait_for("Renamed")
    records = Harvester(preview.replace("/oai", "/moved")).records()
    assert [record.identifier for record in records] == [
        f"oai:other.example.org:{name}" for name in "bz"
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "oai-static.yaml"]


def test_a_preview_that_begins_with_a_mistake_waits(servers, browser, tmp_path):
    (configure(tmp_path) / "a.yaml").write_text("title: [")
    servers.start([BINARY, "preview", tmp_path, "--port", port := free_port()], port)
    browser.do("await page.goto(%s)", f"http://127.0.0.1:{port}/oai/index.html")
    browser.wait_for("a.yaml:")
    (tmp_path / "a.yaml").write_text("title: Mended")
    browser.wait_for("1 record")


def test_private_fields_go_only_to_a_local_host_and_into_no_site(preview, tmp_path, servers):
    fields = preview.replace("/oai", "/oai-static-preview/fields")
    assert b"Ann Secret" in send(fields).body
    for url in [fields, f"{preview}?verb=Identify"]:
        assert send(url, headers={"Host": "archive.example.org"}).status == 403
    run("verify", preview)
    run("build", tmp_path, "--out", site := servers.folder())
    built = "".join(path.read_text() for path in site.rglob("*") if path.is_file())
    assert "Secret" not in built and "oai-static-preview" not in built


def test_init_asks_on_a_terminal_until_the_answers_will_do(tmp_path):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"Town Archive\ntown.org\nhttps://town.example.org/oai\nab@example.org\n")
    subprocess.run([BINARY, "init", tmp_path], stdin=terminal, stderr=terminal, check=True)
    assert b"Write the whole address" in os.read(keyboard, 9999)
    written = (tmp_path / "oai-static.yaml").read_text()
    assert all(part in written for part in ["Town Archive", "town.example.org", "ab@example.org"])
    for descriptor in [keyboard, terminal]:
        os.close(descriptor)


def test_init_puts_an_open_question_on_a_terminal(tmp_path):
    (configure(tmp_path) / "a.csv").write_text("id,title,Status\n1,Mill,open\n2,Diary,closed\n")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"9\n1\n")
    subprocess.run([BINARY, "init", tmp_path], stdin=terminal, stderr=terminal, check=True)
    asked = os.read(keyboard, 9999)
    assert b'Does "Status" say which rows are public?' in asked and b"one of the numbers" in asked
    assert report("build", cwd=tmp_path)["records"] == 1
    for descriptor in [keyboard, terminal]:
        os.close(descriptor)


@pytest.mark.parametrize(("answer", "status"), [(b"\n", 1), (b"no\n", 1), (b"yes\n", 0)])
def test_a_loss_is_put_to_the_person_at_a_terminal(tmp_path, answer, status):
    configure(tmp_path)
    (tmp_path / "a.csv").write_text("id,title\n1,T\n")
    run("build", cwd=tmp_path)
    (tmp_path / "a.csv").write_text("")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    options = {"cwd": tmp_path, "stdin": terminal, "stderr": terminal}
    assert subprocess.run([BINARY, "build"], check=False, **options).returncode == status
    assert b"1 record would be deleted" in os.read(keyboard, 9999)
    assert ('"hash":null' in (tmp_path / "public/ledger.jsonl").read_text()) == (status == 0)
    for descriptor in [keyboard, terminal]:
        os.close(descriptor)
