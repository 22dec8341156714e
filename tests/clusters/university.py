"""A practice cluster that acts as a real site: laptops know it only by its address."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

from laptop import Laptop, wait_for
from link import reset
from sshd import make_key

# Adds a banner on each stream, a folder for fake commands, a disk that can fill, and shorter Slurm timeouts.
PROFILE = """
echo "Welcome. 12345"; echo "You have used 97% of your quota" >&2
export PATH=$HOME/bin:$HOME/site-bin:$PATH SLURM_CONF=$HOME/slurm.conf
if [[ -e ~/full && -z $SLURM_JOB_ID ]]; then trap '' XFSZ; ulimit -f 0; fi
"""


def fingerprint_of(key):
    return subprocess.check_output(["ssh-keygen", "-lf", key], text=True).split()[1]


class LoginNode:
    """Another way into a university, with the same home and Slurm, but its own sshd, host key and $HOSTNAME.

    Each connection gets an `sshd -i`, so the port is ours from the start and no other cluster can take it.
    """

    def __init__(self, university, name):
        self.name = name
        self.folder = university.root / "login-nodes" / name
        shutil.rmtree(self.folder, ignore_errors=True)
        key = make_key(self.folder / "host")
        self.fingerprint = fingerprint_of(key)
        shared = (university.root / "etc/sshd_config").read_text().splitlines()
        lines = [line for line in shared if not line.startswith(("ListenAddress", "HostKey", "PidFile"))]
        (self.folder / "config").write_text("\n".join([f'HostKey "{key}"', f"SetEnv HOSTNAME={name}", *lines, ""]))
        (sshd,) = (daemon for daemon in university.plan["daemons"] if daemon["name"] == "sshd")
        self.command = [sshd["command"][0], "-i", "-f", self.folder / "config", "-E", self.folder / "log"]
        self.environment = university.plan["environment"] | sshd["environment"]
        self.processes = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.acceptor = threading.Thread(target=self.accept, daemon=True)
        self.acceptor.start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                with self.listener.accept()[0] as connection:
                    streams = {"stdin": connection, "stdout": connection}
                    self.processes.append(subprocess.Popen(self.command, env=self.environment, **streams))

    def close(self):
        reset(self.listener)
        self.acceptor.join()
        for process in self.processes:
            process.terminate()
            process.wait()


class University:
    def __init__(self, folder):
        self.owner = Laptop(folder)
        started = self.owner("practice", "up")
        assert started["exit"] == 0, started
        self.root = self.owner.data / "practice"
        self.home = self.root / "home"
        self.plan = json.loads((self.root / "plan.json").read_text())
        self.port = self.plan["ssh_port"]
        self.key = self.root / "keys/user"
        self.fingerprint = fingerprint_of(self.root / "keys/host")
        self.login_script = f". {self.root}/etc/profile.sh\n"
        (self.home / "slurm.conf").write_text((self.root / "etc/slurm.conf").read_text() + "MessageTimeout=3\n")
        with (self.home / ".bash_profile").open("a") as profile:
            profile.write(PROFILE)
        # A site without accounting is the harder case. The practice cluster's own tests cover the other.
        self.replace_command("sacct", "echo 'Slurm accounting storage is disabled' >&2; exit 1", folder="site-bin")

    def profile(self, port=None, **more):
        login = {"host": "127.0.0.1", "port": port or self.port, "user": self.plan["user"]}
        login |= {"identity_file": str(self.key), "fingerprints": [self.fingerprint], **more.pop("login", {})}
        return {
            "login": login,
            "partition": "gpu",
            "card_request": "--gres=gpu:{card}:{count}",
            "defaults": {"cpus": 1, "mem": "4G", "time": "10"},
            "setup": ["module load pytorch"],
            "poll_seconds": 0.2,
            "late_seconds": 2,
            **more,
        }

    def slurm(self, command, *arguments):
        words = [Path(self.plan["command_folder"], command), *arguments]
        options = {"env": self.plan["environment"], "cwd": self.home, "capture_output": True, "text": True}
        return subprocess.run(words, check=True, **options).stdout.strip()

    def jobs_named(self, name):
        return self.slurm("squeue", "--noheader", "--states=all", f"--name={name}", "--format=%i").split()

    def requeue(self, job):
        """Returns when the job's processes have ended. Slurm then keeps it waiting for two minutes: see `restart`."""
        self.slurm("scontrol", "requeue", job)
        wait_for(lambda: self.slurm("squeue", "--noheader", f"--jobs={job}", "--format=%T") == "PENDING", pause=0.1)

    def restart(self, job):
        """Lets a requeued job start now."""
        # The node refuses a job's new credential unless it dates from a later second than the end of the old one.
        time.sleep(1.1)
        self.slurm("scontrol", "update", f"JobId={job}", "StartTime=now")

    def replace_command(self, name, script, folder="bin"):
        """In the script, $real is the command that it replaces."""
        path = self.home / folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/bash\nreal={self.plan['command_folder']}/{name}\n{script}\n")
        path.chmod(0o755)

    @contextlib.contextmanager
    def controller_down(self):
        controller = int((self.root / "spool/slurmctld.pid").read_text())
        os.kill(controller, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(controller, signal.SIGCONT)

    def tidy(self):
        shutil.rmtree(self.home / "bin", ignore_errors=True)
        (self.home / "full").unlink(missing_ok=True)
        self.slurm("scancel", f"--user={self.plan['user']}")

    def close(self):
        self.owner("practice", "down")
