"""Publishes the sample by FTPS over a slow line, and harvests a large site through PHP."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import archive
from building import BINARY, PROJECT, Cost, Row, build, medians, timed
from ftp import PASSWORD, Ftp
from publishing import PUBLISH, RELAY, run
from servers import Servers, free_port
from serving import harvest

CONNECTIONS = 6


def by_ftps(servers: Servers, folder: Path, runs: int) -> Row:
    """Transfers have ports of their own, so the server listens at another address than the line."""
    ports = [free_port() for _ in range(200)]
    more = f"pasv_min_port={ports[0]} pasv_max_port={ports[-1]} pasv_address=127.0.0.1"
    server = Ftp(servers, "vsftpd", more=more, at="127.0.0.2")
    servers.start(
        [*RELAY, "127.0.0.2", *(f"{one}:{one}" for one in [*ports, server.port])], server.port
    )
    sample, keys, site = PROJECT / "sample-data", server.environment, server.root / "oai"
    run({}, BINARY, "build", sample, "--out", folder / "sample")
    mirror = f"""set ssl:ca-file {keys["SSL_CERT_FILE"]}; set ftp:ssl-force yes;
        open -p {server.port} -u ftp,{PASSWORD} 127.0.0.1;
        mirror -R --parallel={CONNECTIONS} {folder}/sample {site}"""
    first: list[str | Path] = [*PUBLISH, sample, "--first-build", f"--to={server.address}/oai"]
    ours, theirs = medians(
        runs,
        lambda: run(keys, *first, emptied=site),
        lambda: run({}, "lftp", "-c", mirror, emptied=site),
    )
    return timed("First publish by FTPS", ours, "`lftp mirror -R`", theirs)


def shared_hosting(folder: Path, records: int, runs: int) -> Iterator[Row]:
    with Servers() as servers:
        yield by_ftps(servers, folder, runs)
        shutil.rmtree(folder / "sample")
        archive.as_yaml(folder / "source", records)
        with (folder / "source/oai-static.yaml").open("a") as settings:
            settings.write("\nphp: true\n")
        build(folder)
        servers.nginx(nginx := free_port(), folder, f"include {folder}/oai/hosts/nginx.conf;")
        servers.shared_hosting(apache := free_port(), folder)
        ours, theirs = medians(
            runs,
            lambda: Cost(harvest(apache, records)[0], 0),
            lambda: Cost(harvest(nginx, records)[0], 0),
        )
        yield timed("Full harvest through Apache and PHP", ours, "nginx", theirs)
