"""What leaves this repository: the crate, the wheel, and the one-file format."""

import os
import subprocess
import sys
import tarfile

import pytest
from archives import configure
from tool import PROJECT, SAMPLE, is_valid, needs_shared, run


@pytest.fixture
def environment():
    # It starts from a copy of the compiled dependencies, which saves minutes and leaves the tests'
    # own binary alone.
    environment = {**os.environ, "CARGO_TARGET_DIR": str(PROJECT / "target/installed")}
    if not (PROJECT / "target/installed/debug").exists():
        subprocess.run(["mkdir", "-p", PROJECT / "target/installed/debug"], check=True)
        subprocess.run(
            [
                "cp",
                "-a",
                *(PROJECT / "target/debug" / part for part in [".fingerprint", "build", "deps"]),
                PROJECT / "target/installed/debug",
            ],
            check=True,
        )
    return environment


@pytest.mark.xdist_group("cargo")
def test_the_wheel_gives_the_program_where_there_is_no_rust(tmp_path, environment):
    command = ["maturin", "build", "-q", "--compatibility", "linux", "--strip", "--out", tmp_path]
    subprocess.run(command, cwd=PROJECT, env=environment, check=True)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    (archive := tmp_path / "archive").mkdir()
    install = ["pip", "install", "-q", "--no-index", *tmp_path.glob("*.whl")]
    for command in [install, ["oai-static", "init"], ["oai-static", "build"]]:
        subprocess.run(command, cwd=archive, env={"PATH": str(tmp_path / "venv/bin")}, check=True)
    assert (archive / "public/hosts/nginx.conf").exists()


@pytest.mark.parametrize("way", ["git", "crate"])
@pytest.mark.xdist_group("cargo")
def test_an_installed_copy_builds_a_site_outside_the_checkout(tmp_path, environment, way):
    if way == "crate":
        subprocess.run(
            ["cargo", "package", "-q", "--locked", "--no-verify", "--allow-dirty"],
            cwd=PROJECT,
            env=environment,
            check=True,
        )
        with tarfile.open(
            max((PROJECT / "target/installed/package").glob("*.crate"), key=os.path.getmtime)
        ) as crate:
            crate.extractall(tmp_path / "crate", filter="data")
    else:
        copy = "git ls-files -co --exclude-standard -z"
        copy += " | rsync -0 --ignore-missing-args --files-from=- . $0"
        copy += " && cd $0 && git init -q && git add ."
        commit = "git -c user.name=test -c user.email=test@example.org commit -qm copy"
        subprocess.run(
            ["bash", "-c", f"{copy} && {commit}", tmp_path / "clone"], cwd=PROJECT, check=True
        )
    source = (
        ["--git", (tmp_path / "clone").as_uri(), "oai-static"]
        if way == "git"
        else ["--path", *(tmp_path / "crate").iterdir()]
    )
    subprocess.run(
        ["cargo", "install", "-q", "--debug", "--locked", "--root", tmp_path, *source],
        cwd=tmp_path,
        env=environment,
        check=True,
    )
    for command in ["init", "build"]:
        (tmp_path / "archive").mkdir(exist_ok=True)
        subprocess.run([tmp_path / "bin/oai-static", command], cwd=tmp_path / "archive", check=True)
    assert (tmp_path / "archive/public/hosts/nginx.conf").exists()


@needs_shared
def test_the_static_repository_is_valid(tmp_path):
    run(
        "build",
        SAMPLE / "hafen",
        "--config",
        configure(tmp_path) / "oai-static.yaml",
        "--out",
        tmp_path / "site",
        "--static-repository",
    )
    assert is_valid(tmp_path / "site/static-repository.xml", "static-repository-file.xsd")
