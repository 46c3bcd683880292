"""The CI recipes that `init` writes. Their shell steps run here; no CI service does."""

import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import tarfile

import pytest
import yaml
from archives import configure, write
from servers import free_port
from tool import BINARY, PROJECT, run

PATHS = {"github": ".github/workflows/oai-static.yml", "gitlab": ".gitlab-ci.yml"}


def steps(folder, ci, **ticked):
    """The script that installs, and the one that publishes with its environment."""
    run("init", folder, "--host", "s3", "--ci", ci)
    text = (folder / PATHS[ci]).read_text()
    assert "example.org" not in text and "127.0.0.1" not in text
    if ci == "gitlab":
        for name, declared in next(yaml.safe_load_all(text))["spec"]["inputs"].items():
            value = ticked.get(name, declared["default"])
            text = text.replace(f"$[[ inputs.{name} ]]", str(value).lower())
        return *list(yaml.safe_load_all(text))[1]["publish"]["script"], {}
    install, publish = (
        one for one in yaml.safe_load(text)["jobs"]["publish"]["steps"] if "run" in one
    )
    environment = {
        key: str(typed)
        for key, value in publish["env"].items()
        for name, typed in ticked.items()
        if f"inputs.{name} " in value
    }
    return install["run"], publish["run"], environment


def shell(script, folder, **environment):
    options = {"cwd": folder, "env": {**os.environ, **environment}, "capture_output": True}
    return subprocess.run(["bash", "-ec", script], text=True, check=False, **options)


@pytest.mark.parametrize("ci", PATHS)
def test_the_tick_boxes_reach_the_one_command(servers, tmp_path, ci):
    port, root = free_port(), servers.folder()
    configure(tmp_path, base_url=f"http://127.0.0.1:{port}/oai", repository_identifier="x.org")
    (tmp_path / ".oai-static/bin").mkdir(parents=True)
    (tmp_path / ".oai-static/bin/oai-static").symlink_to(BINARY)

    def job(count, **ticked):
        write(tmp_path, [{"id": number, "title": "t"} for number in range(count)])
        install, publish, environment = steps(tmp_path, ci, **ticked)
        return shell(install + publish, tmp_path, TARGET=str(root / "oai"), **environment)

    assert "--first-build" in job(20).stderr
    assert job(20, first_build=True).returncode == 0
    servers.nginx(port, root, f"include {root}/oai/hosts/nginx.conf;")
    code = re.search(r"--accept (\w+)", job(9).stderr)[1]
    done = job(9, accept=code)
    assert done.returncode == 0 and "11 deleted" in done.stdout


@pytest.mark.parametrize("release", ["whole", "damaged", "absent"])
def test_a_release_is_checked_and_without_one_the_pinned_version_is_compiled(
    servers, tmp_path, release
):
    packed, name = io.BytesIO(), f"oai-static-{platform.machine()}-unknown-linux-musl.tar.gz"
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(shutil.which("true"), "./bin/oai-static")
    checksum = hashlib.sha256(packed.getvalue() * (release == "whole")).hexdigest()
    files = {name: packed.getvalue(), "SHA256SUMS": f"{checksum}  {name}\n".encode()}

    def answer(request, _):
        body = files.get(request.path.removeprefix("/tool/releases/download/v9/"))
        return (200, {}, body) if body and release != "absent" else (404, {}, b"")

    git = servers.mock(answer) + "/tool.git"
    script = 'cargo() { echo "cargo $*"; }\n' + steps(tmp_path, "github")[0]
    done = shell(script, tmp_path, OAI_STATIC_GIT=git, OAI_STATIC_VERSION="v9")
    assert (done.returncode != 0) == (release == "damaged")
    assert (tmp_path / ".oai-static/bin/oai-static").exists() == (release == "whole")
    assert (f"cargo install --locked --git {git} --rev v9" in done.stdout) == (release == "absent")


@pytest.mark.skipif(
    not shutil.which("actionlint"), reason="left out: needs micromamba, for actionlint"
)
def test_actionlint_finds_nothing(tmp_path):
    for host in ["nginx", "s3"]:
        run("init", tmp_path / host, "--host", host)
    workflows = [*tmp_path.glob(f"*/{PATHS['github']}"), *PROJECT.glob(".github/workflows/*.yml")]
    assert len(workflows) == 4
    subprocess.run(["actionlint", *workflows], cwd=PROJECT, check=True)


@pytest.mark.parametrize("ci", PATHS)
def test_a_workflow_pins_a_commit_that_exists_and_names_what_to_set(tmp_path, ci):
    said = run("init", tmp_path, "--host", "apache", "--ci", ci)
    assert all(name in said for name in ["OAI_STATIC_GIT", "TARGET", "KNOWN_HOSTS", "SSH_KEY"])
    assert "OAI_STATIC_PASSWORD" in said and "private columns" in said
    text = (tmp_path / PATHS[ci]).read_text()
    pinned = text.partition("OAI_STATIC_VERSION: ")[2].split()[0].strip('"')
    assert "main" not in text.split()
    assert pinned == "HEAD" or shell(f"git cat-file -e {pinned}", PROJECT).returncode == 0
