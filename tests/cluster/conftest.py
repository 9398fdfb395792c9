"""A Slurm cluster of one node, on the loopback of a private network. See `make test-cluster`."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={home}/finished
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=main Nodes=ALL Default=YES MaxTime=60 State=UP
"""


@pytest.fixture(scope="session", autouse=True)
def private_namespaces():
    if not os.getenv("PRIVATE_NAMESPACES"):
        pytest.skip("these tests mount file systems: run them with `make test-cluster`")


@pytest.fixture(scope="session")
def slurm():
    """The file in which Slurm lists its finished jobs."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        home.chmod(0o755)
        (home / "slurm.conf").write_text(SETTINGS.format(home=home))
        (home / "munge.key").write_bytes(os.urandom(64))
        (home / "munge.key").chmod(0o600)
        for command in (
            "ip link set lo up",
            # Name look-ups find nothing unless the host has an address other than 127.0.0.1.
            "ip address add 127.0.0.2/8 dev lo",
            # Job steps read the system's slurm.conf, whatever SLURM_CONF says.
            f"mount --bind {home} /etc/slurm",
        ):
            subprocess.run(command.split(), check=True)
        munge = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        daemons = []
        try:
            for command in (
                ["munged", "--foreground", "--force", f"--socket={home}/munge.socket", *munge],
                ["slurmctld", "-D"],
                ["slurmd", "-D", "-N", "localhost"],
            ):
                with (home / f"{command[0]}.log").open("w") as log:
                    daemons.append(subprocess.Popen(command, stdout=log, stderr=log))
                time.sleep(0.5)
            for _ in range(60):
                if b"idle" in subprocess.run(["sinfo", "-h"], capture_output=True).stdout:
                    break
                time.sleep(0.5)
            else:
                pytest.fail("\n".join(log.read_text() for log in home.glob("*.log")))
            yield home / "finished"
        finally:
            if len(daemons) == 3:
                subprocess.run(["scancel", "--partition=main"], timeout=60)
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait(timeout=60)
            subprocess.run(["umount", "/etc/slurm"])
