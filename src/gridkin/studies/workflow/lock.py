"""Snakemake locks its folder, and leaves the lock behind if it is killed. This tells such a lock from a live one."""

import json
import shutil
import socket
from contextlib import suppress
from pathlib import Path

import psutil

from gridkin.core.atomic import write_text
from gridkin.core.errors import Refusal

_LOCKS, _OWNER = ".snakemake/locks", ".snakemake/owner.json"


def note_owner(out: Path) -> None:
    """To be called once Snakemake has its lock."""
    process = psutil.Process()
    write_text(out / _OWNER, json.dumps([socket.gethostname(), process.pid, process.create_time()]))


def _is_running(pid: int, started: float) -> bool:
    try:
        process = psutil.Process(pid)
        # The start time tells it from a later process with the same number. The clock may have been set since.
        return bool(abs(process.create_time() - started) < 60 and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def check_nobody_works_in(out: Path) -> None:
    """It removes the lock of a workflow that is known to have ended."""
    if not (locks := list((out / _LOCKS).glob("*"))):
        return
    where = "may be running there"
    with suppress(OSError, ValueError):
        host, pid, started = json.loads((out / _OWNER).read_bytes())
        if (out / _OWNER).stat().st_mtime_ns >= max(lock.stat().st_mtime_ns for lock in locks):
            if host == socket.gethostname() and not _is_running(pid, started):
                shutil.rmtree(out / _LOCKS)
                return
            where = f"is running there, as process {pid} on {host}"
    raise Refusal(f"{out}: another workflow {where}; if it has ended, delete {out / _LOCKS}")
