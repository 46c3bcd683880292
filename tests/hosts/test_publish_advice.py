"""Each error of a publish names its cause, and its advice works when it is followed."""

import re
import shutil
from pathlib import Path

import pytest
from test_publish import KINDS, TITLES, Target
from tool import run

SERVER = "/usr/lib/openssh/sftp-server"
EDITED = TITLES | {"r1": "second"}


def published(servers, kind, *options):
    target = Target(servers, kind)
    target.publish(TITLES, "--first-build", "--no-verify", *options)
    return target


def assert_mended(target, *options):
    target.publish(EDITED, "--no-verify", *options)
    target.install_rules()
    assert target.harvest() == EDITED


@pytest.mark.parametrize(
    ("command", "cause", "advice"),
    [
        (f"echo Welcome; {SERVER}", "prints a greeting", "take out what prints it"),
        (f"trap '' XFSZ; ulimit -f 2; {SERVER}", "disk is full", "Free some space"),
        (f"dd bs=1 count=9000 status=none | {SERVER}", "connection .* was lost", "again"),
        (f"{SERVER} -P write", "denies permission", "may write there"),
        (f"{SERVER} -P posix-rename", "lacks the SFTP extension", "Ask your host"),
    ],
    ids=["greeting", "full", "dropped", "read-only", "extension"],
)
def test_a_fault_of_an_sftp_server(servers, command, cause, advice):
    target, folder = Target(servers, "folder"), servers.folder()
    (script := folder / "login").write_text(SERVER)
    server, target.environment = servers.sftp(f"bash {script}")
    target.settings["publish_to"] = server + target.address
    target.publish(TITLES, "--first-build", "--no-verify")
    script.write_text(command)
    assert re.search(f"{cause}.*\n.*{advice}", target.publish(EDITED, "--no-verify", status=1))
    script.write_text(SERVER)
    assert_mended(target)


@pytest.mark.parametrize("kind", ["folder", "sftp"])
def test_a_damaged_ledger(servers, kind):
    target = published(servers, kind)
    backup = shutil.copy(ledger := target.live / "ledger.jsonl", servers.folder())
    target.publish(TITLES | {"later": "taken back"}, "--no-verify")
    ledger.write_bytes(ledger.read_bytes()[:300])
    assert "copy it over this file" in target.publish(EDITED, "--no-verify", status=1)
    shutil.copy(backup, ledger)
    (pending := target.live / "ledger.pending.jsonl").write_text("{")
    assert "Delete that file" in target.publish(EDITED, "--no-verify", status=1)
    pending.unlink()
    assert_mended(target, "--restamp-all")
    assert not [one for one in target.live.rglob("*.*") if "taken back" in one.read_text()]


@pytest.mark.parametrize("kind", KINDS)
def test_a_forgotten_plain(servers, kind):
    target = published(servers, kind, "--plain")
    assert "Set `plain: true`" in target.publish(EDITED, "--no-verify", status=1)
    target.settings["plain"] = True
    target.publish(EDITED, "--no-verify")
    assert (target.live / "hosts/caddy.conf").exists()
    target.settings["plain"] = False
    assert_mended(target)


def test_somebody_else_s_files(servers):
    target = Target(servers, "folder")
    (target.live / "oai-data/verbs").mkdir(parents=True)
    (own := target.live / ".htaccess").write_text("Options -Indexes")
    (taken := target.live / "oai-data/verbs/identify.xml").write_text("Mine")
    assert "Move it away" in target.publish(TITLES, "--first-build", status=1)
    taken.unlink()
    assert "Move it away" in target.publish(TITLES, "--first-build", "--no-verify")
    assert ".htaccess" not in (target.live / "ledger.jsonl").read_text()
    own.unlink()
    assert_mended(target)
    assert "Rewrite" in own.read_text()


def test_a_bucket_s_keys_and_name(servers):
    target = published(servers, "s3")
    good = target.bucket.direct
    for wrong, advice in [
        ({"AWS_ACCESS_KEY_ID": ""}, "Set AWS_ACCESS_KEY_ID"),
        ({"AWS_SECRET_ACCESS_KEY": "other"}, "Check the keys"),
        ({"AWS_ENDPOINT_URL": "nowhere"}, "as a whole address"),
    ]:
        target.environment = good | wrong
        assert advice in target.publish(EDITED, "--no-verify", status=1)
    target.environment = good
    assert "bucket's name" in target.publish(EDITED, "--no-verify", "--to=s3://other", status=1)
    assert_mended(target)


def test_a_new_base_url_and_a_missing_target(servers):
    target = published(servers, "folder")
    folder, moved = target.clone(TITLES), ["--no-verify", "--base-url=https://x.org/new"]
    assert "--allow-new-base-url" in run("publish", *moved, cwd=folder, status=1)
    run("publish", *moved, "--allow-new-base-url", cwd=folder)
    other = ["--to", Path(target.address).with_name("other")]
    assert "--first-build" in run("publish", *moved, *other, cwd=folder, status=1)
    run("publish", *moved, *other, "--first-build", cwd=folder)
