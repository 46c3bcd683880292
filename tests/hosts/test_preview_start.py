"""How the preview starts and ends, and who gets in."""

import os
import pty
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress

import pytest
from archives import configure
from harvester import send
from previewing import Mouse, act, ask, start, started
from tool import BINARY, run

SHEET = "id,title,Status,Donor\n1,Mill,open,Ann Secret\n2,Diary,closed,Bo\n"


def begin(servers, *arguments, **options):
    log = servers.folder() / "log"
    output = options.pop("stdout", None) or servers.enter_context(log.open("w"))
    process = subprocess.Popen([BINARY, *arguments], stdout=output, stderr=output, **options)
    servers.callback(process.wait)
    servers.callback(process.kill)
    return process, log


def test_a_dropped_folder_is_previewed_on_a_free_port_and_ending_tells_of_choices(
    servers, tmp_path
):
    (tmp_path / "a.csv").write_text(SHEET)
    with suppress(OSError):
        servers.enter_context(socket.create_server(("127.0.0.1", 8080)))
    process, log = begin(servers, tmp_path)
    root = started(servers, log)
    assert not root.endswith(":8080") and "error" not in log.read_text()
    act(root, do="answer", question="rows:status", answer="open")
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and "were not saved" in log.read_text()
    assert "Usage:" in run(status=2)


def printed_and_opened(servers, folder, *options):
    """The addresses of a preview that runs on a terminal."""
    (opener := servers.folder() / "browser").write_text('#!/bin/sh\necho "$1" > "$0.opened"\n')
    opener.chmod(0o755)
    screen, terminal = pty.openpty()
    environment = os.environ | {"BROWSER": str(opener)}
    begin(servers, "preview", folder, "--port=0", *options, stdout=terminal, env=environment)
    said = b""
    while b"Ctrl-C" not in said:
        said += os.read(screen, 1000)
    opened = opener.with_suffix(".opened")
    for _ in range(10 if options else 200):
        time.sleep(0 if opened.exists() and opened.stat().st_size else 0.05)
    printed = re.search(r"Open (\S+)", said.decode())[1]
    return printed, opened.read_text().strip() if opened.exists() else None


def test_a_terminal_opens_the_browser_unless_told_not_to(servers, browser, tmp_path):
    (configure(tmp_path) / "a.csv").write_text(SHEET)
    assert printed_and_opened(servers, tmp_path, "--no-open")[1] is None
    browser.do("await page.goto(%s)", printed_and_opened(servers, tmp_path)[1] + "&fields")
    browser.wait_for("Ann Secret")


@pytest.mark.skipif(os.geteuid() != 0, reason="left out: running as another user needs root")
def test_the_browsers_command_line_is_of_no_use_to_another_user(servers, tmp_path):
    def status(page, user):
        view = re.sub(r"(?<=\d)/.*\?", "/oai-static-preview/status?", page)
        curl = ["curl", "-s", "--noproxy", "*", "-o", os.devnull, "-w", "%{http_code}", view]
        return int(subprocess.check_output(curl, user=user))

    printed, opened = printed_and_opened(servers, tmp_path)
    assert [status(opened, "root"), status(opened, "nobody")] == [200, 403]
    assert status(printed, "nobody") == 200


def test_without_the_secret_nothing_private_is_shown_or_done(servers, browser, tmp_path):
    (configure(tmp_path) / "a.csv").write_text(SHEET)
    root = start(servers, tmp_path)
    own = {"Origin": root, "Content-Type": "application/json"}
    for query in ["", "?token=", "?token=" + "0" * 32]:
        for view in ["status", "fields", "files", "publish"]:
            assert send(f"{root}/oai-static-preview/{view}{query}").status == 403
        order = '{"basis": "", "do": "complete"}'
        assert send(f"{root}/oai-static-preview/act{query}", "POST", order, own).status == 403
    assert b"in the window" in send(f"{root}/").body
    browser.do("await page.goto(%s)", f"{root}/?fields")
    browser.wait_for("in the window in which oai-static runs")
    assert "Secret" not in browser.text()
    browser.open(f"{root}/?fields")
    assert "Ann Secret" in browser.text() and "token" not in browser.query()


def test_an_empty_folder_is_named_and_typed_details_are_saved(servers, browser, tmp_path):
    browser.open(start(servers, tmp_path) + "/")
    browser.wait_for(f"There are no records in {tmp_path}")
    (tmp_path / "a.csv").write_text("id,title\n1,Mill\n")
    user = Mouse(browser)
    user.type("Name", "Town Archive")
    user.type("Address for harvesters", "nowhere")
    assert "Nothing was changed" in user.press("Save")
    user.type("Address for harvesters", "https://town.example.org/oai")
    user.press("Save")
    browser.wait_for("is saved")
    assert "Town Archive" in (tmp_path / "oai-static.yaml").read_text()


def test_undo_takes_back_what_stands_beside_it(servers, browser, tmp_path):
    (tmp_path / "a.csv").write_text("id,title\n1,Mill\n2,Dam\n")
    run("init", tmp_path, "--yes", "--base-url", "https://test.example.org/oai")
    browser.open((root := start(servers, tmp_path)) + "/?start")
    user = Mouse(browser)
    user.type("Name", "Renamed")
    user.press("Use these details")
    act(root, do="withdraw", identifier="oai:test.example.org:2")
    browser.wait_for("Your files give 1 record")
    assert "Undone: The details" in user.press("Undo")
    assert browser.texts("#undo-note") == ['Undo takes back: "2" is withdrawn.']
    assert ask(root, "start")["records"] == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="left out: running as another user needs root")
def test_a_file_that_was_locked_for_a_moment_is_read_again(servers):
    (sheet := configure(servers.folder()) / "a.csv").write_text("id,title\n1,Mill\n")
    sheet.chmod(0)
    program = shutil.copy(BINARY, servers.folder())
    root = start(servers, sheet.parent, program, user="nobody")
    assert ask(root, "status")["count"] == 1
    sheet.chmod(0o644)
    for _ in range(200):
        time.sleep(0.05 * ask(root, "status")["count"])
    assert ask(root, "start")["records"] == 1
