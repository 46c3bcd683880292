"""`preview` in headless Chromium, and `init` on a terminal."""

import json
import os
import pty
import subprocess

import pytest
from archives import configure
from browser import with_secret
from harvester import Harvester, send
from previewing import Mouse, start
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
    return f"{start(servers, tmp_path)}/oai"


def row_of(browser, name):
    return next(row for row in browser.texts(".review tbody tr") if row.startswith(name))


def test_an_archivist_sees_what_becomes_public_and_what_does_not(browser, preview):
    browser.open(preview.removesuffix("oai"))
    browser.assert_usable()
    browser.click("Records")
    browser.click("Mill")
    assert row_of(browser, "date").split()[1:] == ["27.05.1902", "date", "cleaned", "1902-05-27"]
    assert row_of(browser, "Donor").split() == ["Donor", "Ann", "Secret", "not", "published"]
    browser.assert_usable()

    browser.click("Columns")
    donors = row_of(browser, "Donor")
    assert all(part in donors for part in ["3 of 3", "not public", "Ann Secret × 2", MARKUP[:60]])
    assert "public in 2" in row_of(browser, "title")
    browser.assert_usable()

    browser.click("Problems")
    browser.assert_usable()
    browser.click("unknown field: Donor")
    assert browser.cards() == ["Mill", "Dam"]
    browser.assert_usable()
    browser.click("Dam")
    assert MARKUP in row_of(browser, "Donor") and '"the war years"' in browser.text()
    assert browser.texts("img, b") == []

    browser.click("Left out")
    browser.click("Diary")
    assert 'held back by its field "public"' in browser.text()
    browser.assert_usable()


def test_rows_equal_records_plus_those_left_out(servers, browser, tmp_path):
    entry = {"files": "a.csv", "only_if": {"Use": "ok"}, "children": {"parent": "of"}}
    entry |= {"repeated_ids": "first", "empty_rows": "skip", "ignore": ["Note"]}
    (configure(tmp_path, sources=[entry], withdrawn=["w"]) / "a.csv").write_text(
        "id,title,Use,of,Note\na,Album,ok,,\np,Page one,ok,a,\na,Album again,ok,,\n"
        "f,Letter,later,,\nw,Gone,ok,,\ne,,ok,,a remark\nTotal,6,,,\n"
    )
    browser.open(f"{start(servers, tmp_path)}/oai/index.html?left-out")
    assert "7 rows: 1 record, and 6 left out" in browser.text()
    assert [line.split("\n") for line in browser.texts(".cards li")] == [
        ["Page one (p)", 'a.csv, row 3: It is a page of "Album", and is published with that.'],
        ["Album again (a)", "a.csv, row 4: It has the id of a.csv, row 2, which is published."],
        ["Letter (f)", 'a.csv, row 5: "Use" says "later".'],
        ["Gone (w)", "a.csv, row 6: It is withdrawn."],
        ["e", "a.csv, row 7: It has nothing to publish."],
        ["a.csv, row 8: It is a line of totals."],
    ]
    Mouse(browser).type("Find by any cell", "LATER")
    browser.click("Find", "button")
    assert browser.cards() == ["Letter"]
    browser.click("Letter")
    assert browser.texts("h2")[0] == "Left out: Letter"
    (tmp_path / "a.csv").write_text((tmp_path / "a.csv").read_text().replace("later", "ok"))
    browser.wait_for("As the public sees it")
    assert browser.texts("h2")[0] == "Letter"


def test_a_mistake_is_in_sight_and_the_place_is_kept(servers, browser, tmp_path):
    rows = "id,title\n" + "".join(f"{number},Title {number}\n" for number in range(10, 35))
    (configure(tmp_path) / "a.csv").write_text(rows)
    browser.open(f"{start(servers, tmp_path)}/oai/index.html?set=")
    browser.do("await page.getByText('Title 30').focus(); await page.evaluate('scrollTo(0, 400)')")
    (tmp_path / "a.csv").write_text(rows + "1,a,b\n2,a,b\n")
    browser.wait_for("a.csv, row 27")
    assert 0 < browser.do("return (await page.locator('#mistakes').boundingBox()).y") < 800
    (tmp_path / "a.csv").write_text(rows + "41,a\n2,a,b\n")
    browser.wait_for("1 mistake")
    assert "a.csv, row 28" in browser.text() and "a.csv, row 27" not in browser.text()
    (tmp_path / "a.csv").write_text(rows.replace("Title 20", "Mended"))
    browser.wait_for("Mended")
    place = browser.do("return page.evaluate('[scrollY, document.activeElement.textContent]')")
    assert place == [400, "Title 30"]


@pytest.mark.parametrize("broken", ["oai-static.yaml", "a.csv"])
def test_every_view_keeps_the_last_good_state(servers, browser, tmp_path, broken):
    (configure(tmp_path) / "a.csv").write_text("id,title,Place\na,Mill,Kiel\n")
    browser.open(f"{(root := start(servers, tmp_path))}/oai/index.html?set=")
    configure(tmp_path, name="Later", sources=[{"files": "a.csv", "fields": {"subject": "Place"}}])
    browser.wait_for("Later")
    (tmp_path / broken).write_text('name: [\n"')
    browser.wait_for("last good state")
    browser.click("Columns")
    assert "not public" not in row_of(browser, "Place")
    assert b"Kiel" in send(f"{root}/oai?verb=ListRecords&metadataPrefix=oai_dc").body


def test_problems_have_one_entry_for_each_column_or_cause(servers, browser, tmp_path):
    rows = "".join(f"{number},Title {number},x,y\n" for number in range(30))
    (configure(tmp_path, generate=["edm"]) / "a.csv").write_text("id,title,Box,Room\n" + rows)
    browser.open(f"{start(servers, tmp_path)}/oai/index.html?problems")
    assert {"unknown field: Box", "unknown field: Room"} < set(browser.cards())
    causes = [line for line in browser.texts(".cards li") if "a mandatory field" in line]
    assert len(causes) == 3 and all("(30)" in line for line in causes)


def test_the_browser_follows_edits_and_a_mistake_leaves_the_last_good_state(
    browser, preview, tmp_path
):
    browser.open(f"{preview}/index.html?set=")
    (tmp_path / "a.csv").write_text(SHEET.replace("a,Mill", "z,Windmill"))
    browser.wait_for("Windmill")
    (tmp_path / "b.yaml").write_text("title: [")
    browser.wait_for("b.yaml, line")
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


@pytest.mark.parametrize("broken", ["oai-static.yaml", "a.yaml"])
def test_a_preview_that_begins_with_a_mistake_waits(servers, browser, tmp_path, broken):
    (configure(tmp_path) / broken).write_text("title: [")
    browser.open(f"{(root := start(servers, tmp_path))}/oai/index.html", settles=False)
    browser.wait_for(f"{broken}, line")
    assert send(f"{root}/oai?verb=ListRecords&metadataPrefix=oai_dc").status == 503
    (configure(tmp_path) / "a.yaml").write_text("title: Mended")
    browser.wait_for("1 record")


def test_another_origin_can_neither_read_nor_change(preview, tmp_path, servers, browser):
    root, before = preview.removesuffix("/oai"), (tmp_path / "oai-static.yaml").read_bytes()
    order = json.dumps({"basis": "", "do": "withdraw", "identifier": "a"})
    own = {"Origin": root, "Content-Type": "application/json"}
    others = [{"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
    for other in others:
        for path in ["/oai-static-preview/fields", "/oai?verb=Identify", "/oai/index.html"]:
            assert send(with_secret(root + path), headers=other).status == 403
    for other in [*others, {"Origin": ""}, {"Content-Type": "text/plain"}]:
        address = with_secret(f"{root}/oai-static-preview/act")
        assert send(address, "POST", order, own | other).status == 403

    # The page of a second preview is another origin, and a link from it still works.
    browser.open(f"{start(servers, configure(servers.folder()))}/oai?verb=Identify", settles=False)
    tried = browser.do(
        "return page.evaluate(async ([root, body]) => {"
        "  const extras = root + '/oai-static-preview/';"
        "  await fetch(extras + 'act', {method: 'POST', mode: 'no-cors', body}).catch(() => {});"
        "  return fetch(extras + 'fields').then((reply) => reply.text(), () => 'refused');"
        "}, [%s, %s])",
        root,
        order,
    )
    assert tried == "refused" and (tmp_path / "oai-static.yaml").read_bytes() == before
    browser.do("await page.evaluate((root) => location.assign(root), %s)", with_secret(f"{root}/"))
    browser.wait_for("2 records")


def test_private_fields_go_only_to_a_local_host_and_into_no_site(preview, tmp_path, servers):
    fields = with_secret(preview.replace("/oai", "/oai-static-preview/fields"))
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
    os.write(keyboard, b"\n")
    subprocess.run([BINARY, "init", tmp_path], stdin=terminal, stderr=terminal, check=True)
    assert "Status" in run("build", cwd=tmp_path, status=1)
    os.write(keyboard, b"9\n2\n")
    subprocess.run([BINARY, "init", tmp_path], stdin=terminal, stderr=terminal, check=True)
    asked = os.read(keyboard, 9999)
    assert b'2. "open" (1 row)' in asked and b"one of the numbers" in asked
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
