"""Starts the real servers on loopback, and ends them again."""

import getpass
import itertools
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

NODE = Path(__file__).parent / "node"
# conda-forge's servers, which are newer than Debian's.
CURRENT = Path(__file__).resolve().parents[2] / "target/tools/current"
APACHE_MODULES = (
    "mpm_event authz_core autoindex dir mime rewrite include filter deflate headers expires"
)

# What administrators really have in a server block, and the rules must hold against.
TYPICAL = r"""
index index.html; expires 7d; open_file_cache max=1000; charset iso-8859-1; sendfile on;
error_page 404 /404.html;
location / { try_files $uri $uri/ /index.php?$args; }
location ~ \.php$ { return 502; }
location ~* \.(xml|html|jsonl)$ { expires max; }
location ~ /\. { deny all; }
"""


# Below the ports that the system hands to clients, and apart for each pytest worker, so that none
# is taken before it is used.
FIRST_PORT = 20_000 + 2_000 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
PORTS = itertools.cycle(range(FIRST_PORT, FIRST_PORT + 2_000))


def free_port():
    for port in PORTS:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


class Servers(ExitStack):
    def folder(self):
        """Unlike pytest's own folders, one that a server's unprivileged workers can read."""
        path = Path(self.enter_context(tempfile.TemporaryDirectory()))
        path.chmod(0o755)
        return path

    def start(self, command, port, address="127.0.0.1", **options):
        log = self.folder() / "log"
        output = self.enter_context(log.open("w"))
        process = subprocess.Popen(
            [*map(str, command)], stdout=output, stderr=output, start_new_session=True, **options
        )
        self.callback(process.wait)
        self.callback(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGTERM))
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex((address, port)) == 0:
                    return log
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        raise TimeoutError(log.read_text())

    def nginx(self, port, root, block, program="nginx", http=""):
        home = self.folder()
        paths = "".join(
            f"{kind}_temp_path {home}/{kind};"
            for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        )
        # conda-forge's nginx would look for a group that Debian lacks.
        user = "user nobody nogroup;" if os.geteuid() == 0 else ""
        (home / "nginx.conf").write_text(f"""{user}
            daemon off; pid {home}/pid; error_log stderr warn; pcre_jit on; events {{}}
            http {{ access_log off; keepalive_requests 1000000; include /etc/nginx/mime.types;
                {paths} {http}
                server {{ listen 127.0.0.1:{port}; root {root}; {block} }} }}""")
        return self.start([program, "-e", "stderr", "-c", home / "nginx.conf"], port)

    def apache(self, port, root, modules=APACHE_MODULES, more="", overrides="All"):
        home = self.folder()
        loaded = "".join(
            f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
            for name in modules.split()
        )
        user = "User www-data\nGroup www-data" if os.geteuid() == 0 else ""
        (home / "httpd.conf").write_text(f"""{loaded}{user}
            ServerName 127.0.0.1\nListen 127.0.0.1:{port}\nPidFile {home}/pid
            ErrorLog "|/bin/cat"\nTypesConfig /etc/mime.types
            DocumentRoot {root}\n<Directory {root}>\nAllowOverride {overrides}
            Options FollowSymLinks\nRequire all granted\n</Directory>\n{more}\n""")
        return self.start(["apache2", "-d", home, "-f", home / "httpd.conf", "-DFOREGROUND"], port)

    def shared_hosting(self, port, root, php="module"):
        """An Apache with PHP, and neither includes nor Lua. It forbids `Options`."""
        modules = "mpm_prefork authz_core dir mime rewrite filter deflate headers"
        if php == "module":
            library = next(Path("/usr/lib/apache2/modules").glob("libphp*"))
            loaded, handler = f"LoadModule php_module {library}", "application/x-httpd-php"
        else:
            home, pool = self.folder(), free_port()
            (home / "fpm.conf").write_text(
                f"[global]\nerror_log={home}/log\n[www]\nuser=nobody\ngroup=nogroup\n"
                f"listen=127.0.0.1:{pool}\npm=static\npm.max_children=2\n"
            )
            program = next(Path("/usr/sbin").glob("php-fpm*"))
            self.start([program, "-nF", "-y", home / "fpm.conf"], pool)
            modules, loaded = modules + " proxy proxy_fcgi", ""
            handler = f"proxy:fcgi://127.0.0.1:{pool}"
        more = f'{loaded}\n<FilesMatch "[.]php$">\nSetHandler "{handler}"\n</FilesMatch>'
        return self.apache(port, root, modules, more, "AuthConfig FileInfo Indexes Limit")

    def caddy(self, port, root, rules, program="caddy"):
        home = self.folder()
        block = f'bind 127.0.0.1\nroot * {root}\nimport "{rules}"\nfile_server'
        (home / "Caddyfile").write_text(
            f"{{\nadmin off\nauto_https off\n}}\nhttp://127.0.0.1:{port} {{\n{block}\n}}\n"
        )
        environment = {**os.environ, "XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home)}
        return self.start([program, "run", "--config", home / "Caddyfile"], port, env=environment)

    def sftp(self, command="internal-sftp -d {home}", chroot=None, program="sshd"):
        """OpenSSH, which runs `command` in place of a shell, or ProFTPD. Gives the start of its
        addresses, and the environment in which `ssh` has a key for it and knows it."""
        home, port, user = self.folder(), free_port(), getpass.getuser()
        for key in ["host", "user"]:
            subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", home / key], check=True)
        (home / "sshd.conf").write_text(f"""ListenAddress 127.0.0.1:{port}\nHostKey {home}/host
            PidFile none\nAuthorizedKeysFile {home}/user.pub\nStrictModes no\nUsePAM no
            PasswordAuthentication no\nSubsystem sftp internal-sftp
            ChrootDirectory {chroot or "none"}\nForceCommand {command.format(home=home)}\n""")
        (home / "known_hosts").write_text(f"archive {(home / 'host.pub').read_text()}")
        (home / "config").write_text(f"""HostName 127.0.0.1\nHostKeyAlias archive\nBatchMode yes
            IdentityFile {home}/user\nIdentityAgent none
            UserKnownHostsFile {home}/known_hosts\n""")
        # ssh finds its configuration by the user's account, not by $HOME.
        (home / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {home}/config "$@"')
        (home / "ssh").chmod(0o755)
        if program == "proftpd":
            self.proftpd(home, port, user)
        else:
            if os.geteuid() == 0:
                Path("/run/sshd").mkdir(exist_ok=True)
            self.start([shutil.which("sshd"), "-De", "-f", home / "sshd.conf"], port)
        return f"sftp://{user}@127.0.0.1:{port}", {"PATH": f"{home}:{os.environ['PATH']}"}

    def proftpd(self, home, port, user):
        exported = ["ssh-keygen", "-ef", home / "user.pub"]
        (home / "keys").write_bytes(subprocess.check_output(exported))
        (home / "proftpd.conf").write_text(f"""ModulePath /usr/lib/proftpd\nLoadModule mod_sftp.c
            DefaultAddress 127.0.0.1\nSocketBindTight on\nPort {port}\nUseIPv6 off\nDefaultServer on
            User {user}\nRootLogin on\nUseFtpUsers off\nRequireValidShell off\nWtmpLog off
            PidFile {home}/pid\nScoreboardFile {home}/board\nTransferLog none\nDelayEngine off
            UseReverseDNS off\nAllowOverwrite on\nUmask 022\nSFTPEngine on\nSFTPHostKey {home}/host
            SFTPAuthMethods publickey\nSFTPAuthorizedUserKeys file:{home}/keys\n""")
        self.start([shutil.which("proftpd"), "-nc", home / "proftpd.conf"], port)

    def node(self, script, port, *arguments):
        return self.start(["node", NODE / script, port, *arguments], port)

    def s3(self, root, *more, signed=True):
        """An S3 server whose buckets are the folders in `root`; gives the environment that reaches
        it."""
        port = free_port()
        keys = ["--auth-key", "dummy,dummy-secret"] if signed else []
        cache = ["--dir-cache-time", "0s"] if not signed else []
        self.start(
            [
                "rclone",
                "serve",
                "s3",
                root,
                "--addr",
                f"127.0.0.1:{port}",
                "--config",
                os.devnull,
                *keys,
                *cache,
                *more,
            ],
            port,
        )
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy-secret",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def mock(self, answer):
        """Serves `answer(request, body) -> (status, headers, bytes)`, and gives the address."""

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                status, headers, body = answer(
                    self, self.rfile.read(int(self.headers.get("Content-Length", 0)))
                )
                self.send_response(status)
                for name, value in {
                    **headers,
                    "Content-Length": len(body),
                    "Connection": "close",
                }.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_PUT = do_DELETE = respond

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

            def handle_error(self, *arguments):
                # Some tests kill the client on purpose.
                if not isinstance(sys.exception(), ConnectionError):
                    super().handle_error(*arguments)

        server = self.enter_context(Server(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        self.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"
