"""The command that serves the dashboard."""

import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from gridkin.core.bundle import ROOT
from gridkin.core.errors import Refusal
from gridkin.core.signals import handling, interrupt

_LOOPBACK = "127.0.0.1"
_PORTS = range(8501, 8601)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_LOOPBACK, port)) == 0


def _free_port(wanted: int | None) -> int:
    if wanted is not None and not 1 <= wanted <= 65535:
        raise Refusal(f"--port: should be from 1 to 65535, not {wanted}")
    for port in _PORTS if wanted is None else [wanted]:
        if not _listening(port):
            return port
    raise Refusal(f"--port: {port} is in use; choose another")


def _open_browser(port: int) -> None:
    while not _listening(port):
        time.sleep(0.1)
    webbrowser.open(f"http://{_LOOPBACK}:{port}")


def launch(folder: Path, port: int | None = None, run: Path | None = None) -> None:
    """Serve the runs under `folder` until Ctrl-C. With `run`, the first page is its replay."""
    from streamlit.web.cli import main as streamlit

    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder}: not a folder; to open one cube, use `gridkin replay`")
    arguments = [str(folder.resolve())]
    if run is not None:
        run = run.resolve()
        root = folder.resolve() if run.is_relative_to(folder.resolve()) else run.parent
        arguments = [str(root), run.relative_to(root).as_posix()]
    port = _free_port(port)
    # With no screen, `webbrowser` would take over the terminal with a text browser.
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_screen and sys.stdout.isatty():
        threading.Thread(target=_open_browser, args=[port], daemon=True).start()
    sys.dont_write_bytecode = True  # Streamlit imports the app from inside the installed package
    options = [f"--server.address={_LOOPBACK}", f"--server.port={port}"]
    words = ["run", str(ROOT / "dashboard" / "app.py"), *options, "--", *arguments]
    with suppress(KeyboardInterrupt), handling(interrupt), streamlit.make_context("streamlit", words) as context:
        streamlit.invoke(context)


def dashboard(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Where the runs are. By default, results.")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="By default, the first free one from 8501.")] = None,
) -> None:
    """Browse figures and runs, replay them, and experiment in the lab. It serves this machine only."""
    if folder is not None and folder != Path("results") and not folder.exists():
        raise Refusal(f"{folder}: no such folder")
    launch(folder or Path("results"), port)


COMMANDS = (dashboard,)
