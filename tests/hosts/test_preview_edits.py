"""The preview's actions on configurations as people write them."""

import csv
import os
import random
import re

import pytest
from archives import configure
from harvester import send
from previewing import act, ask, start

HEADINGS = ["a: b", "# no", "{x}", "yes", "null", "- [c]", 'it\'s "q"', "书名", "*y &z", "007"]
HEADINGS += ["none", "a\\b", "%, |", "creator", "subject"]
TOP = """\
# first
name: "Town Archive"   # after the name
base_url: https://test.example.org/oai
admin_email:
  - oai@example.org  # in a list

"""
LAYOUTS = {
    "no entry": "# last, with no line break",
    "blocks": """\
sources:
    # above the entry
    - files: a.csv  # after files
      id: Ref
      auto: false
      fields:
          # above the title
          title: Title  # after the title
          subject:
              - "a: b"  # after a rule
              # between rules
              - {field: 'yes', separator: ";"}  # after a mapping
          creator: "{creator} ({007})"  # after a template
      ignore:
          - "# no"  # after a name
          - 书名
      # below the entry
generate: [mods]  # after a flow list
# last
""",
    "flow": """\
sources:
- {files: a.csv, id: Ref, fields: {title: Title, date: [none, "007"]}, ignore: [书名]}  # after
defaults:
  # only a default
  rights: &ours {text: In Copyright}  # an anchor
...
""",
}


def comments(text):
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", text)
    return sorted(found.strip() for found in re.findall(r"(?m)(?:^|\s)(#.*)", bare))


def archive(folder, layout, encoding="utf-8", newline="\n"):
    with (folder / "a.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Ref", "Title", "id", *HEADINGS])
        for row in range(4):
            values = [f"{heading[::-1]} {row}; v{at}" for at, heading in enumerate(HEADINGS)]
            rows.writerow([f"r{row}", f"Title {row}", f"i{row}", *values])
    path = folder / "oai-static.yaml"
    path.write_text(TOP + LAYOUTS[layout], encoding=encoding, newline=newline)
    return path


def any_action(chance, root):
    (source,) = ask(root, "fields")["sources"]
    column = chance.choice(source["columns"])
    name, ticks = column["filling"]["name"], column["control"]["ticks"] or []
    term = chance.choice(["", "", "title", "creator", "subject", "dcterms:spatial"])
    changes = [{"use": {"purpose": "none", "term": term}}] * 5
    changes += [{"use": {"purpose": own, "term": term}} for own in ["id", "set", "rows"]]
    changes += [{"separator": chance.choice(["", ";", "\n", "#"])}, {"role": "a: #b"}]
    changes += [{"public": [tick["text"] for tick in ticks if chance.random() < 0.7]}] * bool(ticks)
    on_column = {"do": "column", "entry": source["source"]["entry"], "name": name}
    identifier = f"oai:test.example.org:r{chance.randrange(4)}"
    others = [
        {"do": "fill", "gap": "rights", "text": chance.choice(["", "CC0", *HEADINGS])},
        {"do": "fill", "gap": "item-url", "text": "https://x.org/{a: b}#{id}"},
        {"do": "set", "texts": {"description": chance.choice(["", *HEADINGS])}},
        {"do": "set", "texts": {"name": chance.choice(HEADINGS), "admin_email": "ab@x.org"}},
        {"do": "aim", "aggregator": chance.choice(["dpla", "europeana"]), "is_on": term == ""},
        {"do": chance.choice(["withdraw", "restore"]), "identifier": identifier},
        {"do": "complete"},
    ]
    return chance.choice([on_column | {"change": one} for one in changes] + others)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "2"))))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_file_loads_keeps_its_comments_and_is_restored(servers, tmp_path, layout, seed):
    saved_as = [("utf-8", "\n"), ("utf-8-sig", "\r\n")][seed % 2]
    path = archive(tmp_path, layout, *saved_as)
    root, chance, before = start(servers, tmp_path), random.Random(seed), path.read_bytes()
    for _ in range(40):
        outcome = act(root, **(action := any_action(chance, root)))
        text = path.read_bytes().decode("utf-8-sig")
        assert comments(text) == comments(before.decode("utf-8-sig")), (action, text)
        assert text.count("\r\n") == (text.count("\n") if seed % 2 else 0)
        refusals = [one["cause"] for one in outcome.get("refused", [])]
        assert refusals in ([], ["records need an id"]), (action, text)
        errors = ask(root, "status")["errors"]
        assert not [one for one in errors if "oai-static.yaml" in one["place"]], (action, text)
        if errors:
            act(root, do="undo")
        elif not refusals and "use" in action.get("change", {}):
            columns = ask(root, "fields")["sources"][0]["columns"]
            now = next(one for one in columns if one["filling"]["name"] == action["name"])
            use = {key: now["control"][key] for key in ["purpose", "term"]}
            assert use == action["change"]["use"], (action, text)
            assert now["filling"]["public"] == 0 or use != {"purpose": "none", "term": ""}
    while ask(root, "status")["last_said"]:
        assert "said" in act(root, do="undo")
    assert path.read_bytes() == before


def test_neither_the_preview_nor_an_editor_overwrites_the_other(servers, tmp_path):
    path = archive(tmp_path, "blocks")
    root = start(servers, tmp_path)
    seen, rights = ask(root, "status")["basis"], {"do": "fill", "gap": "rights", "text": "CC0"}
    path.write_text(by_hand := path.read_text().replace("Town", "City"))
    assert "changed elsewhere" in act(root, basis=seen, **rights)["refused"][0]["cause"]
    assert path.read_text() == by_hand

    act(root, **rights)
    path.write_text(path.read_text().replace("City", "County"))
    act(root, do="undo")
    assert path.read_text() == by_hand.replace("City", "County")

    act(root, **rights)
    path.write_text(by_hand := path.read_text().replace("CC0", "In Copyright"))
    assert "changed by hand" in act(root, do="undo")["refused"][0]["cause"]
    assert path.read_text() == by_hand


def test_a_first_configuration_never_replaces_one_that_has_appeared(servers, tmp_path):
    (path := archive(tmp_path, "blocks")).unlink()
    root = start(servers, tmp_path)
    act(root, do="fill", gap="rights", text="CC0")
    assert [one.name for one in tmp_path.iterdir()] == ["a.csv"]
    by_hand = archive(tmp_path, "blocks").read_text()
    assert "refused" in act(root, do="save") and path.read_text() == by_hand


@pytest.mark.parametrize("auto", [True, False])
@pytest.mark.parametrize(
    "rule",
    [
        {"field": "People", "skip_if": {"Asked": "not yet"}},
        {"field": "People", "roles_in_text": True, "donors": "skip"},
        {"field": "People", "replace_regex": {"Quagga": "someone"}},
        {"field": "{People}", "skip_if": {"Asked": "not yet"}},
        {"first": [{"field": "People", "skip_if": {"Asked": "not yet"}}, "Title"]},
    ],
)
def test_what_a_rule_holds_back_stays_so_however_its_column_is_used(servers, tmp_path, rule, auto):
    entry = {"files": "a.csv", "auto": auto, "fields": {"title": "Title", "contributor": rule}}
    configure(tmp_path, sources=[entry | {"ignore": ["Asked"]}])
    (tmp_path / "a.csv").write_text("id,Title,People,Asked\n1,A,Ann,\n2,B,Quagga (donor),not yet\n")
    root = start(servers, tmp_path)
    for term in ["", "", "creator", "subject", "", "contributor"]:
        change = {"use": {"purpose": "none", "term": term}}
        assert "said" in act(root, do="column", entry=0, name="People", change=change)
        served = send(f"{root}/oai?verb=ListRecords&metadataPrefix=oai_dc").body.decode()
        assert ("Ann" in served, "Quagga" in served) == (bool(term), False), term
        assert ask(root, "status")["errors"] == []
    assert "when_public" not in (tmp_path / "oai-static.yaml").read_text()
