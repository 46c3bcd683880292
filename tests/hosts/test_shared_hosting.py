"""What a cheap plan has: FTP with TLS, a password, a quota, and an Apache with only PHP."""

import os
import pty
import re
import shutil
import subprocess
import sys
import time

import pytest
from archives import configure, write
from ftp import PASSWORD, PROGRAMS, Ftp
from harvester import Harvester, send
from servers import free_port
from sickle import Sickle
from test_bucket import files
from test_publish import TITLES, Target
from tool import BINARY, PROJECT, SAMPLE, report, run

FIRST = ["--first-build", "--no-verify"]
PYOAI = """import sys
from oaipmh import client, metadata
(registry := metadata.MetadataRegistry()).registerReader("oai_dc", metadata.oai_dc_reader)
print(len(list(client.Client(sys.argv[1], registry).listRecords(metadataPrefix="oai_dc"))))"""


@pytest.fixture
def source(tmp_path):
    write(configure(tmp_path), [{"id": name, "title": title} for name, title in TITLES.items()])
    return tmp_path


def publish(source, server, *options, status=0, **environment):
    command = ["publish", source, "--to", f"{server.address}/oai", *options]
    said = run(*command, env=os.environ | server.environment | environment, status=status)
    assert PASSWORD not in said
    return said


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_sample_goes_up_and_php_serves_it(servers, tmp_path, program):
    server, port = Ftp(servers, program), free_port()
    servers.shared_hosting(port, server.root)
    source, url = shutil.copytree(SAMPLE, tmp_path / "sample"), f"http://127.0.0.1:{port}/oai"
    said = publish(source, server, "--first-build", "--base-url", url)
    count = len(files(server.root / "oai"))
    assert sum(map(int, re.findall(r"(?:Sending|as about) (\d+) files \(", said))) == count
    assert "HTTP 500" in said and "set `php: true`" in said

    with (source / "oai-static.yaml").open("a") as settings:
        settings.write("php: true\n")
    changed = report(
        "publish",
        source,
        "--base-url",
        url,
        "--to",
        f"{server.address}/oai",
        env=server.environment,
    )
    assert (changed["changes"], changed["verified"], changed["problems"]) == ([], True, [])
    assert changed["deploy"]["copied"] == [".htaccess", "index.php", "ledger.jsonl"]
    assert len(list(Sickle(url).ListRecords(metadataPrefix="oai_dc"))) == 40
    with_pyoai = os.environ | {"PYTHONPATH": str(PROJECT / "target/tools/pyoai")}
    assert subprocess.check_output([sys.executable, "-c", PYOAI, url], env=with_pyoai) == b"40\n"
    for hidden in ["hosts/site.json", "oai-data/verbs/identify.xml", "index.php/x"]:
        assert send(f"{url}/{hidden}").status == 404


def test_php_runs_and_reads_nothing_that_a_record_or_a_damaged_file_names(servers, tmp_path):
    code = "<?php echo 6*7; ?> {$x} ' \\' */"
    root, port = servers.folder(), free_port()
    url = f"http://127.0.0.1:{port}/oai"
    configure(tmp_path, name=code, php=True, base_url=url, repository_identifier="x.org")
    write(tmp_path, [{"id": "a", "title": code}])
    run("build", tmp_path, "--out", root / "oai")
    servers.start(["php", "-nS", f"127.0.0.1:{port}", "-t", root], port)
    assert Harvester(url).records()[0].values == (("title", code),)
    (root / "secret.xml").write_text("Secret")
    (root / "oai/oai-data/verbs/identify.xml").write_text(
        '<!--#include virtual="$oai_root/../../secret.xml" -->'
    )
    answer = send(f"{url}?verb=Identify")
    assert answer.status == 503 and b"Secret" not in answer.body


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_wrong_or_missing_password_is_called_that(servers, source, program):
    server = Ftp(servers, program)
    assert "password is wrong" in publish(source, server, status=1, OAI_STATIC_PASSWORD="other")
    assert "needs a password" in publish(source, server, status=1, OAI_STATIC_PASSWORD="")


def test_a_terminal_asks_for_the_password_and_does_not_show_it(servers, source):
    server = Ftp(servers, "vsftpd")
    process, terminal = pty.fork()
    if not process:
        command = [BINARY, "publish", source, "--to", f"{server.address}/oai", *FIRST]
        os.execve(BINARY, command, server.environment | {"OAI_STATIC_PASSWORD": ""})
    said = b""
    while b"Password of ftp" not in said:
        said += os.read(terminal, 1000)
    time.sleep(0.2)
    os.write(terminal, PASSWORD.encode() + b"\n")
    while b"Copied" not in said:
        said += os.read(terminal, 1000)
    assert os.waitpid(process, 0)[1] == 0 and PASSWORD.encode() not in said


def test_sftp_takes_the_password_too(servers, source):
    known, environment = servers.sftp()
    home = environment["PATH"].partition(":")[0]
    more = (
        f"LoadModule mod_sftp.c\nSFTPEngine on\nSFTPHostKey {home}/host\nSFTPAuthMethods password"
    )
    server = Ftp(servers, "proftpd", more=more)
    server.address = server.address.replace("ftps:", "sftp:")
    server.environment |= environment
    subprocess.run(["sed", "-i", "s/BatchMode yes//", f"{home}/config"], check=True)
    assert "password is wrong" in publish(source, server, status=1, OAI_STATIC_PASSWORD="other")
    assert "Copied" in publish(source, server, *FIRST)
    open(f"{home}/known_hosts", "w").close()
    assert "does not know the server's key yet, which is SHA256:" in publish(
        source, server, status=1
    )


def test_an_address_that_is_unsafe_or_mistyped_is_refused(source):
    for address, said in {
        "ftp://ann@127.0.0.1:9/oai": "Write ftps://ann@127.0.0.1:9/oai",
        "ftp://ann:hunter2@127.0.0.1:9/oai": "holds a password",
        "ftps://ann:hunter2@127.0.0.1:9/oai": "holds a password",
        "sftp:/ann:hunter2@127.0.0.1/oai": "holds a password",
        "sftp:/ann@127.0.0.1/oai": "is nowhere",
        "~ann/oai": "is nowhere",
    }.items():
        answer = run("publish", configure(source, publish_to=address), *FIRST, status=1)
        assert said in answer and "hunter2" not in answer
    assert len(list(source.iterdir())) == 2
    run("publish", configure(source, publish_to="~/oai"), *FIRST, env={"HOME": str(source / ".a")})
    assert (source / ".a/oai/ledger.jsonl").exists()


def test_a_certificate_is_checked_and_its_name_is_given(servers, source):
    server = Ftp(servers, "vsftpd", name="DNS:localhost,DNS:*.host.test")
    said = publish(source, server, *FIRST, status=1)
    assert "is for localhost, *.host.test, not 127.0.0.1" in said and "write localhost in" in said
    server.address = server.address.replace("127.0.0.1", "localhost")
    assert "not signed by" in publish(source, server, *FIRST, status=1, SSL_CERT_FILE=os.devnull)
    assert list(server.root.iterdir()) == []
    publish(source, server, *FIRST)


@pytest.mark.parametrize(
    ("program", "more", "said"),
    [("vsftpd", "ssl_enable=NO", "no current TLS"), ("proftpd", "AllowOverwrite off", "one step")],
)
def test_a_server_that_is_not_safe_gets_nothing(servers, source, program, more, said):
    server = Ftp(servers, program, more=more)
    assert said in publish(source, server, *FIRST, status=1) and files(server.root) == {}


@pytest.mark.parametrize(
    ("program", "more"),
    [
        ("vsftpd", "max_per_ip=2"),
        ("proftpd", "MaxClientsPerUser 1"),
        ("proftpd", "TimeoutSession 1"),
        # That leaves only TLS 1.3.
        ("vsftpd", "ssl_ciphers=AES128-SHA"),
    ],
)
def test_fewer_or_short_connections_will_do(servers, source, program, more):
    server = Ftp(servers, program, more=more)
    write(source, [{"id": number, "title": "t"} for number in range(200)])
    publish(source, server, *FIRST)
    assert "is up to date" in publish(source, server, "--no-verify", "--repair")


def test_a_quota_is_named(servers, source):
    server = Ftp(servers, "pure-ftpd", more="-n 30:10")
    assert "the quota is used up" in publish(source, server, *FIRST, status=1)


def behind_a_line(servers, target, script):
    """An SFTP server, to which the bytes go through this program."""
    (login := servers.folder() / "login").write_text(f"{script} | /usr/lib/openssh/sftp-server")
    server, target.environment = servers.sftp(f"bash {login}")
    target.settings["publish_to"] = server + target.address


def test_an_update_over_a_line_that_breaks_goes_on_and_says_so_at_once(servers):
    target = Target(servers, "folder", page_size=100)
    titles = {f"r{number}": "old " * 200 for number in range(300)}
    target.publish(titles, *FIRST)
    target.install_rules()
    target.harvest()
    limit = sum(map(len, files(target.live).values())) * 2 // 3
    behind_a_line(servers, target, f"stdbuf -o0 head -c {limit}")
    titles = dict.fromkeys(titles, "new " * 200)
    statuses = []
    while 0 not in statuses and len(statuses) < 6:
        time.sleep(1.1)
        statuses.append(target.start(titles).wait(timeout=60))
        harvested = target.harvest()
    assert (statuses[0], statuses[-1]) == (1, 0)
    assert harvested == {name: title.strip() for name, title in titles.items()}


@pytest.mark.skipif(os.geteuid() != 0, reason="left out: a small disk needs root")
def test_files_that_a_dead_job_has_staged_make_room(servers):
    target = Target(servers, "sftp")
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m,mode=755", "none", target.root]
    if subprocess.run(mount, check=False).returncode:
        pytest.skip("left out: this machine cannot mount a small disk")
    servers.callback(subprocess.run, ["umount", "--lazy", target.root])
    (staging := target.live / ".oai-static-staging").mkdir(parents=True)
    (staging / "left").write_bytes(b"x" * 1_900_000)
    target.publish(TITLES, *FIRST)
    assert not staging.exists()
