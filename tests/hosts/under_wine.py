"""The program for Windows, under Wine. `tests/windows` builds it, and runs these."""

import shutil
import subprocess
from pathlib import Path

from archives import configure
from ftp import Ftp
from harvester import send
from previewing import Mouse, ask, started
from test_bucket import files
from tool import PROJECT, SAMPLE, run

PROGRAM = PROJECT / "target/x86_64-pc-windows-gnu/debug/oai-static.exe"


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(*arguments, status=0, **options):
    typed = [on_drive(one) if isinstance(one, Path) else one for one in arguments]
    done = subprocess.run(
        ["wine", PROGRAM, *typed], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_init_and_a_build_give_the_bytes_that_linux_does(tmp_path):
    for name, program in {"windows": wine, "linux": run}.items():
        (folder := tmp_path / name / "Bücher").mkdir(parents=True)
        shutil.copy(PROJECT / "docs/guide/photos.csv", folder)
        program("init", folder, "--yes", "--answer", "rows:status=open")
        program("build", SAMPLE, "--out", folder.parent / "site", "--published-at", "2025-10-01")
    ours, theirs = files(tmp_path / "windows"), files(tmp_path / "linux")
    assert [path for path in ours | theirs if ours.get(path) != theirs.get(path)] == []


def test_a_publish_to_a_folder_and_by_ftps(servers, tmp_path, monkeypatch):
    server, source = Ftp(servers, "proftpd"), configure(tmp_path / "source")
    for name, value in server.environment.items():
        monkeypatch.setenv(name, on_drive(value) if name == "SSL_CERT_FILE" else value)
    for target, live in [(tmp_path / "oai",) * 2, (f"{server.address}/oai", server.root / "oai")]:
        for title, options in [("Mill", ["--first-build"]), ("Dam", [])]:
            (source / "a.csv").write_text(f"id,title\n1,{title}\n")
            wine("publish", source, "--to", target, "--no-verify", *options)
            assert title in (live / "oai-data/items/1/id-1.xml").read_text()
        assert [path.name for path in live.glob(".*")] == [".htaccess"]


def test_a_dropped_folder_is_previewed_and_saved(servers, browser, tmp_path):
    (tmp_path / "a.csv").write_text("id,title\n1,Mill\n")
    log = servers.folder() / "log"
    output = servers.enter_context(log.open("w"))
    process = subprocess.Popen(["wine", PROGRAM, on_drive(tmp_path)], stdout=output, stderr=output)
    servers.callback(process.wait)
    servers.callback(process.kill)
    browser.open((root := started(servers, log)) + "/")
    assert "is saved" in Mouse(browser).press("Save")
    (tmp_path / "a.csv").write_text("id,title\n1,Mill\n2,Dam\n")
    browser.wait_for("2 records")
    assert ask(root, "status")["count"] == 0


def test_a_double_click_previews_the_programs_folder_and_a_shell_gets_the_help(servers, tmp_path):
    """`start` gives a program a console of its own, as Explorer does."""
    program = on_drive(shutil.copy(PROGRAM, tmp_path))
    typed = subprocess.run(["wine", "cmd", "/c", program], capture_output=True, check=False)
    assert b"Usage:" in typed.stdout + typed.stderr
    (configure(tmp_path) / "a.csv").write_text("id,title\n1,Mill\n")
    servers.callback(subprocess.run, ["wineserver", "--kill"])
    servers.start(["wine", "start", "/wait", program], 8080)
    assert (
        b">Mill<" in send("http://127.0.0.1:8080/oai?verb=ListRecords&metadataPrefix=oai_dc").body
    )
