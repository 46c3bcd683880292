"""`publish` to a folder, and real S3, SFTP and FTP servers, harvested by Sickle."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from archives import configure, write
from ftp import Ftp
from harvester import OAI, Harvester
from servers import free_port
from sickle import Sickle
from sickle.oaiexceptions import NoRecordsMatch
from test_bucket import Bucket, files
from tool import BINARY, approval, report, run

KINDS = ["folder", "s3", "sftp", "ftps-vsftpd"]
FURTHER_KINDS = ["proftpd", "ftps-proftpd", "ftps-pure-ftpd"]
CHROOT = pytest.param(
    "chroot", marks=pytest.mark.skipif(os.geteuid() != 0, reason="left out: a chroot needs root")
)
TITLES = {f"r{number}": "first" for number in range(40)}


class Target:
    """nginx serves the folder that lies behind each kind."""

    def __init__(self, servers, kind, **settings):
        self.servers, self.port, self.root = servers, free_port(), servers.folder()
        self.url, self.environment = f"http://127.0.0.1:{self.port}/oai", {}
        self.address = str(self.root / "oai")
        if kind == "s3":
            bucket = Bucket(servers, servers.folder())
            self.root, self.environment = bucket.root / "bucket", bucket.environment
            self.address, self.bucket = "s3://bucket/oai", bucket
        elif kind == "chroot":
            # OpenSSH refuses a chroot below a folder that others can write to, as /tmp is.
            self.root = Path(servers.enter_context(tempfile.TemporaryDirectory(dir="/run")))
            self.root.chmod(0o755)
            server, self.environment = servers.sftp("internal-sftp", self.root)
            self.address = server + "/oai"
        elif kind.startswith("ftps"):
            server = Ftp(servers, kind.removeprefix("ftps-"), self.root)
            self.address, self.environment = f"{server.address}/oai", server.environment
        elif kind != "folder":
            server, self.environment = servers.sftp(program="sshd" if kind == "sftp" else kind)
            self.address = server + self.address
        self.settings = {
            "base_url": self.url,
            "repository_identifier": "x.org",
            "page_size": 4,
            "publish_to": self.address,
            **settings,
        }
        self.live, self.mirror, self.since = self.root / "oai", {}, "2000-01-01T00:00:00Z"

    def clone(self, titles):
        folder = configure(self.servers.folder(), **self.settings)
        write(folder, [{"id": name, "title": title} for name, title in titles.items()])
        return folder

    def publish(self, titles, *options, status=0):
        return run("publish", *options, cwd=self.clone(titles), env=self.environment, status=status)

    def start(self, titles, *options):
        command = [BINARY, "publish", "--no-verify", *options]
        return subprocess.Popen(command, cwd=self.clone(titles), env=self.environment)

    def approval(self, titles):
        """A record that comes back, or returns to an earlier text, needs this."""
        return approval("publish", "--dry-run", cwd=self.clone(titles), env=self.environment)

    def install_rules(self):
        self.servers.nginx(self.port, self.root, f"include {self.live}/hosts/nginx.conf;")

    def harvest(self):
        began = Harvester(self.url).ask("Identify").findtext(OAI + "responseDate")
        try:
            for record in Sickle(self.url).ListRecords(
                metadataPrefix="oai_dc", **{"from": self.since}
            ):
                self.mirror[record.header.identifier[10:]] = (
                    not record.deleted and record.metadata["title"][0]
                )
        except NoRecordsMatch:
            pass
        self.since = began
        return {name: title for name, title in self.mirror.items() if title}

    def wait_for_pending(self, process):
        while not (self.live / "ledger.pending.jsonl").exists() and process.poll() is None:
            time.sleep(0.0005)


@pytest.mark.parametrize("kind", [*KINDS, *FURTHER_KINDS, CHROOT])
def test_a_first_publish_an_edit_and_a_deletion(servers, kind):
    target = Target(servers, kind)
    assert "--first-build" in target.publish(TITLES, status=1) and not target.live.exists()
    said = target.publish(TITLES, "--first-build")
    rules = {"s3": "wrangler deploy", "chroot": "put that folder's real path before"}
    rules |= {"ftps-proftpd": "php: true", "ftps-pure-ftpd": "php: true"}
    assert rules.get(kind, f'include "{target.live}/hosts/nginx.conf";') in said
    target.install_rules()
    assert target.harvest() == TITLES

    edited = {name: title for name, title in TITLES.items() if name != "r2"} | {"r1": "second"}
    before, names = files(target.live), "change oai:x.org:r1\ndelete oai:x.org:r2\n"
    assert names in target.publish(edited, "--dry-run") and files(target.live) == before
    said = target.publish(edited)
    assert names in said and "is ready for harvesters" in said and "warning" not in said
    assert target.harvest() == edited
    assert "is up to date" in target.publish(edited)

    source = target.clone(edited)
    run("build", "--previous", target.address, cwd=source, env=target.environment)
    assert files(source / "public") == files(target.live)
    assert not report("deploy", target.address, cwd=source, env=target.environment)["copied"]
    assert sorted(path.name for path in target.live.glob(".*")) == [".htaccess"]


@pytest.mark.parametrize("kind", KINDS)
def test_killed_at_random_points_and_run_again(servers, kind):
    target, rng, titles, killed = Target(servers, kind), random.Random(1), dict(TITLES), 0
    for turn in range(7):
        for name in rng.sample(sorted(TITLES), 8):
            titles.pop(name, None) if rng.random() < 0.3 else titles.update({name: f"t{turn % 2}"})
        # What the killed job publishes is sometimes taken back.
        hasty = titles | {f"extra{turn}": "oops"} if turn % 2 else titles
        process = target.start(hasty, "--first-build", *target.approval(hasty))
        target.wait_for_pending(process)
        time.sleep(rng.random() * {"folder": 0.002, "s3": 0.2, "sftp": 0.03}.get(kind, 0.2))
        process.kill()
        killed += process.wait() != 0
        time.sleep(0.3)
        if turn > 0:
            target.harvest()
        options = ["--first-build", "--no-verify"] if turn == 0 else target.approval(titles)
        target.publish(titles, *options)
        if turn == 0:
            target.install_rules()
        assert target.harvest() == titles
    assert killed > 0
    listed = (target.live / "ledger.jsonl").read_text().count('{"file":')
    assert len(files(target.live)) == listed + 1


@pytest.mark.parametrize("kind", [*KINDS, *FURTHER_KINDS])
def test_of_two_jobs_at_once_none_loses_a_change(servers, kind):
    target = Target(servers, kind)
    target.publish(TITLES, "--first-build", "--no-verify")
    target.install_rules()
    for turn in range(3):
        jobs = [target.start(TITLES | {name: f"turn {turn}"}) for name in ["r1", "r2"]]
        assert 0 in [job.wait() for job in jobs]
        target.harvest()
        target.publish(TITLES, "--no-verify", *target.approval(TITLES))
        assert target.harvest() == TITLES


def test_sftp_refuses_a_second_deploy_and_an_unknown_host(servers):
    target = Target(servers, "sftp")
    target.publish(TITLES, "--first-build", "--no-verify")
    ours, theirs = (target.clone(TITLES | {"r1": title}) for title in ["ours", "theirs"])
    for source in [ours, theirs]:
        run("build", "--previous", target.address, cwd=source, env=target.environment)
    shutil.copy(theirs / "public/ledger.jsonl", target.live / "ledger.pending.jsonl")
    assert "another deploy" in run(
        "deploy", target.address, cwd=ours, env=target.environment, status=1
    )
    run("deploy", target.address, cwd=theirs, env=target.environment)
    assert files(target.live) == files(theirs / "public")

    home = target.environment["PATH"].partition(":")[0]
    in_home = target.address.removesuffix(str(target.live)) + "/~/a%20b/oai"
    target.publish(TITLES, "--to", in_home, "--first-build", "--no-verify")
    assert "r1" in open(f"{home}/a b/oai/ledger.jsonl").read()
    open(f"{home}/known_hosts", "w").close()
    assert "Host key verification failed" in target.publish(TITLES, status=1)


def test_past_its_deadline_it_restamps_and_finishes(servers):
    target = Target(servers, "s3", deploy_window="1s")
    target.publish(TITLES, "--first-build", "--no-verify")
    target.install_rules()
    time.sleep(1.5)
    pauses = [3.5]

    def stall_once(method, name):
        if method == "PUT" and name.startswith("oai-data/lists") and pauses:
            time.sleep(pauses.pop())
            target.harvest()

    target.bucket.interfere = stall_once
    assert "stamped again" in target.publish(TITLES | {"r1": "late"})
    assert target.harvest() == TITLES | {"r1": "late"}


@pytest.mark.parametrize("kind", ["s3", "sftp"])
def test_a_slow_clock_stamps_by_the_targets(servers, kind):
    target = Target(servers, kind, deploy_window="1m")
    slow = [
        shutil.which("faketime"),
        "--exclude-monotonic",
        "-f",
        "-12m",
        BINARY,
        "publish",
        "--no-verify",
    ]
    options = {"env": target.environment, "check": True}
    subprocess.run([*slow, "--first-build"], cwd=target.clone(TITLES), **options)
    target.install_rules()
    target.harvest()
    subprocess.run(slow, cwd=target.clone(TITLES | {"r1": "new"}), **options)
    assert target.harvest() == TITLES | {"r1": "new"}


@pytest.mark.parametrize("kind", [*KINDS, *FURTHER_KINDS])
def test_a_publish_mends_what_the_target_has_lost_or_got_back(servers, kind):
    target, backup = Target(servers, kind), servers.folder() / "backup"
    target.publish(TITLES | {"r1": "SECRE", "gone": "SECRE"}, "--first-build", "--no-verify")
    shutil.copytree(target.live / "oai-data", backup)
    target.publish(TITLES, "--no-verify")
    (target.live / "oai-data/notes.txt").write_text("Somebody else's")
    before = files(target.live)

    def publish(*options):
        subprocess.run(["chown", "-R", "--reference", target.root, target.root], check=True)
        if kind == "s3":
            target.environment = servers.s3(target.root.parent)
        target.publish(TITLES, "--no-verify", *options)

    def assert_mended():
        """The record that was mended is restamped, so the site is not what it was before."""
        source = target.clone(TITLES)
        run("build", "--previous", target.address, cwd=source, env=target.environment)
        notes = {Path("oai-data/notes.txt"): b"Somebody else's"}
        assert files(target.live) == files(source / "public") | notes != before

    next(target.live.glob("oai-data/lists/*/r-first.xml")).unlink()
    next(target.live.glob("oai-data/items/*/*")).write_text("<cut")
    publish()
    assert files(target.live) == before

    # With its old times, only the content tells a file of the same size from its successor.
    shutil.copytree(backup, target.live / "oai-data", dirs_exist_ok=True)
    publish("--repair")
    assert_mended()
    time.sleep(2)
    shutil.copytree(backup, target.live / "oai-data", dirs_exist_ok=True, copy_function=shutil.copy)
    if kind == "ftps-vsftpd":
        # Its listings have only minutes.
        os.utime(target.live / "ledger.jsonl", (time.time() - 60,) * 2)
    publish()
    assert_mended()


@pytest.mark.parametrize("kind", ["folder", "sftp"])
def test_the_web_server_can_read_the_site_whatever_the_umask(servers, kind):
    target = Target(servers, "folder")
    if kind == "sftp":
        server, target.environment = servers.sftp("internal-sftp -u 077")
        target.settings["publish_to"] = server + target.address

    def publish(*options):
        folder = target.clone(TITLES)
        run("publish", "--no-verify", *options, cwd=folder, env=target.environment, umask=0o077)
        everything = [target.live, *target.live.rglob("*")]
        assert [path for path in everything if not path.stat().st_mode & 0o004] == []

    publish("--first-build")
    subprocess.run(["chmod", "-R", "go=", target.live / "oai-data"], check=True)
    publish()


@pytest.mark.parametrize("limit", [30, 1000])
def test_many_files_at_once_stay_within_what_the_server_allows(servers, limit):
    """The server starts late on each batch of requests, so that as many as may be are open."""
    target, titles = Target(servers, "folder"), {f"r{number}": "t" for number in range(500)}
    late = "import os, time\nwhile data := os.read(0, 1 << 20): os.write(1, data); time.sleep(0.02)"
    (script := servers.folder() / "login").write_text(
        f"ulimit -n {limit}; {sys.executable} -c '{late}' | /usr/lib/openssh/sftp-server"
    )
    server, target.environment = servers.sftp(f"bash {script}")
    target.settings["publish_to"] = server + target.address
    target.publish(titles, "--first-build", "--no-verify")
    assert "is up to date" in target.publish(titles, "--repair", "--no-verify")


def test_a_large_ledger_goes_up_once_and_packed(servers):
    target, titles = (
        Target(servers, "s3", page_size=100),
        {f"{'long' * 100}{n}": "t" for n in range(1800)},
    )
    relayed, target.environment = target.environment, target.bucket.direct
    target.publish(titles, "--first-build", "--no-verify")
    target.environment = relayed
    target.publish(titles | {"new": "t"}, "--no-verify")
    requests = target.bucket.requests
    sent = [
        int(headers["content-length"])
        for method, name, headers in requests
        if method == "PUT" and "ledger" in name
    ]
    assert len(sent) == 2 and 0 < sent[0] < 400_000 and sent[1] == 0
    target.install_rules()
    assert report("check", "--previous", target.url, cwd=target.clone(titles))["deleted"] == 1
