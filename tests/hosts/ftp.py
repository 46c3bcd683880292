"""Real FTP servers with TLS on loopback, each with one account and a dummy password."""

import getpass
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from servers import free_port

UNPACKED = Path(__file__).resolve().parents[2] / "target/tools/ftp/usr/sbin"
PROGRAMS = ["vsftpd", "proftpd", "pure-ftpd"]
PASSWORD = "dummy-p@ss/word"


def certificate(home, name):
    """One for this name, from an authority of its own."""
    new = "openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split()
    authority = "-subj /CN=Authority -keyout authority.key -out authority.pem"
    own = "-subj /CN=Server -keyout key.pem -out server.pem -CA authority.pem -CAkey authority.key"
    own += f" -addext subjectAltName={name} -addext basicConstraints=CA:FALSE"
    for arguments in [authority, own]:
        subprocess.run(new + arguments.split(), cwd=home, check=True, capture_output=True)


class Ftp:
    """`address` leads to the folder `root`. `more` are further lines of the server's settings."""

    def __init__(self, servers, program, root=None, more="", name="IP:127.0.0.1", at="127.0.0.1"):
        self.home, self.root, self.port = servers.folder(), root or servers.folder(), free_port()
        certificate(self.home, name)
        self.environment = {
            "SSL_CERT_FILE": str(self.home / "authority.pem"),
            "OAI_STATIC_PASSWORD": PASSWORD,
        }
        start = {"vsftpd": self.vsftpd, "proftpd": self.proftpd, "pure-ftpd": self.pure_ftpd}
        command, self.user, self.folder = start[program](more, at)
        self.log = servers.start(command, self.port, address=at)
        self.address = f"ftps://{self.user.replace('@', '%40')}@127.0.0.1:{self.port}{self.folder}"

    def vsftpd(self, more, at):
        """Its own users need PAM, so the anonymous one has the password. It has no chroot."""
        (self.home / "passwords").write_text(PASSWORD + "\n")
        settings = f"""listen=YES listen_address={at} listen_port={self.port} background=NO
            run_as_launching_user=YES seccomp_sandbox=NO anon_root={self.root} anon_umask=022
            secure_email_list_enable=YES email_password_file={self.home}/passwords write_enable=YES
            anon_upload_enable=YES anon_mkdir_write_enable=YES anon_other_write_enable=YES
            anon_world_readable_only=NO delay_failed_login=0 ssl_enable=YES allow_anon_ssl=YES
            force_anon_logins_ssl=YES force_anon_data_ssl=YES require_ssl_reuse=YES ssl_ciphers=HIGH
            rsa_cert_file={self.home}/server.pem rsa_private_key_file={self.home}/key.pem {more}"""
        (self.home / "settings").write_text("\n".join(settings.split()) + "\n")
        return [UNPACKED / "vsftpd", self.home / "settings"], "ftp", self.root

    def proftpd(self, more, at):
        home, user = self.home, "web@x.org"
        hashed = subprocess.check_output(["openssl", "passwd", "-6", PASSWORD], text=True).strip()
        (home / "users").write_text(f"{user}:{hashed}:{os.getuid()}:{os.getgid()}::{self.root}:/\n")
        (home / "users").chmod(0o600)
        secured = f"""LoadModule mod_tls.c\nTLSEngine on\nTLSRequired on
            TLSECCertificateFile {home}/server.pem\nTLSECCertificateKeyFile {home}/key.pem"""
        (home / "settings").write_text(f"""ModulePath /usr/lib/proftpd\nDefaultAddress {at}
            SocketBindTight on\nPort {self.port}\nUseIPv6 off\nDefaultServer on
            User {getpass.getuser()}\nRootLogin on\nUseFtpUsers off\nRequireValidShell off
            WtmpLog off\nPidFile {home}/pid\nScoreboardFile {home}/board\nTransferLog none
            DelayEngine off\nUseReverseDNS off\nAuthUserFile {home}/users\nAuthOrder mod_auth_file.c
            AllowRetrieveRestart on\nUmask 077\n{"" if "SFTP" in more else secured}
            {"" if "AllowOverwrite" in more else "AllowOverwrite on"}\n{more}\n""")
        return [shutil.which("proftpd"), "-nc", home / "settings"], user, "/~"

    def pure_ftpd(self, more, at):
        """With a chroot, as on cPanel."""
        if os.geteuid() != 0:
            pytest.skip("left out: Pure-FTPd needs root")
        home, users = self.home, ["-f", self.home / "users"]
        tool = UNPACKED / "../bin/pure-pw"
        os.chown(self.root, 65534, 65534)
        adding = [
            tool,
            "useradd",
            "web",
            *users,
            "-u",
            "65534",
            "-g",
            "65534",
            "-d",
            self.root,
        ]
        cheaply = ["-C", "9999"]
        subprocess.run(adding + cheaply, input=f"{PASSWORD}\n" * 2, text=True, check=True)
        subprocess.run([tool, "mkdb", home / "users.pdb", *users], check=True)
        options = f"""-S {at},{self.port} -l puredb:{home}/users.pdb -E -H -A -Y 3 -g {home}/pid
            -2 {home}/server.pem,{home}/key.pem -f none {more}"""
        return [UNPACKED / "pure-ftpd", *options.split()], "web", ""
