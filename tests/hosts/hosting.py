"""Builds an archive and puts it on a host, the way that host's page in the docs says."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pytest
from harvester import Harvester
from servers import APACHE_MODULES, CURRENT, TYPICAL, free_port
from tool import BINARY, run

EXACT = [
    "nginx",
    "nginx-current",
    "serve",
    "apache",
    "apache-no-lua",
    "worker-s3",
    "worker-r2",
    "lambda",
    "php-module",
    "php-fpm",
    "php-alone",
]
PLAIN = ["caddy", "caddy-current", "cloudfront", "serve-plain"]
HOSTS = EXACT + PLAIN


@dataclass
class Site:
    host: str
    url: str
    built: Path
    live: Path
    log: Path

    def __post_init__(self):
        self.harvester = Harvester(self.url)
        self.posts = self.host not in ["apache-no-lua", "cloudfront"]
        self.echoes = self.host not in ["caddy", "caddy-current", "cloudfront"]


def copy_of(servers, folder):
    return shutil.copytree(folder, servers.folder() / "source")


def publish(servers, host, source, *options, path="/oai"):
    program = host.partition("-")[0]
    if host.endswith("-current"):
        if not CURRENT.exists():
            pytest.skip("left out: needs micromamba, to install conda-forge's servers")
        program = next(CURRENT.glob(f"*bin/{program}"))
    port, root, built = free_port(), servers.folder(), servers.folder()
    url = f"http://127.0.0.1:{port}{path}"
    if program == "php":
        with (source := copy_of(servers, source)).joinpath("oai-static.yaml").open("r+") as file:
            text = file.read()
            file.seek(0)
            file.write(text[:-1] + ', "php": true}' if text[0] == "{" else text + "php: true\n")
    run(
        "build", source, "--out", built, "--base-url", url, *options, *["--plain"] * (host in PLAIN)
    )
    live = root / unquote(path).strip("/")
    if host in ["worker-s3", "lambda"]:
        (root / "bucket").mkdir()
        live = root / "bucket" / unquote(path).strip("/")
        run("deploy", built, f"s3://bucket{unquote(path)}", env=servers.s3(root))
        origin = servers.s3(root, signed=False)["AWS_ENDPOINT_URL"] + "/bucket"
    else:
        run("deploy", built, live)

    start = {
        "nginx": lambda: servers.nginx(
            port, root, f'include "{live}/hosts/nginx.conf"; {TYPICAL}', program
        ),
        "serve": lambda: servers.start([BINARY, "serve", live, "--port", port], port),
        "apache": lambda: servers.apache(port, root, APACHE_MODULES + " lua"),
        "apache-no-lua": lambda: servers.apache(port, root),
        "worker-s3": lambda: servers.node("worker.mjs", port, built, origin + path),
        "worker-r2": lambda: servers.node("worker.mjs", port, built),
        "lambda": lambda: servers.node("lambda.mjs", port, built, origin),
        "php-module": lambda: servers.shared_hosting(port, root),
        "php-fpm": lambda: servers.shared_hosting(port, root, "fpm"),
        "php-alone": lambda: servers.start(["php", "-nS", f"127.0.0.1:{port}", "-t", root], port),
        "caddy": lambda: servers.caddy(port, root, live / "hosts/caddy.conf", program),
        "cloudfront": lambda: servers.node("cloudfront.mjs", port, built, root),
    }
    return Site(
        host, url, built, live, start[host.removesuffix("-plain").removesuffix("-current")]()
    )
