"""The command that serves the dashboard."""

import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode, urlsplit

import typer

from gridkin.core.bundle import ROOT
from gridkin.core.errors import Refusal, quoted
from gridkin.core.signals import handling, interrupt

_LOOPBACK = "127.0.0.1"
_PORTS = range(8501, 8601)


def _free_port(address: str, wanted: int | None) -> int:
    if wanted is not None and not 1 <= wanted <= 65535:
        raise Refusal(f"--port: should be from 1 to 65535, not {wanted}")
    try:
        socket.create_server((address, 0)).close()
    except OSError:
        raise Refusal(f"--listen: {quoted(address)} is not an IPv4 address of this machine") from None
    for port in _PORTS if wanted is None else [wanted]:
        with suppress(OSError), socket.create_server((address, port)):
            return port
    raise Refusal(f"--port: {port} is in use; choose another")


def _hostname(typed: str) -> str:
    """People paste a whole address."""
    with suppress(ValueError):
        if name := urlsplit(typed if "//" in typed else f"//{typed}").hostname:
            return name
    raise Refusal(f"--allow-host: {quoted(typed)} is not a name such as hub.example.org")


def launch(
    folder: Path,
    port: int | None = None,
    run: Path | None = None,
    *,
    token: bool = True,
    hosts: Sequence[str] = (),
    base_path: str = "",
    address: str = _LOOPBACK,
    rules: Sequence[Path] = (),
) -> None:
    """Serve the runs under `folder` until Ctrl-C. With `run`, the link leads to its replay."""
    from streamlit.web.cli import main as streamlit

    from gridkin.models import definition_of
    from gridkin.scenario.rule_files import read_rule

    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder}: not a folder; to open one cube, use `gridkin replay`")
    arguments = [str(folder.resolve())]
    if run is not None:
        run = run.resolve()
        root = folder.resolve() if run.is_relative_to(folder.resolve()) else run.parent
        name = run.relative_to(root).as_posix()
        arguments = [str(root), f"--page=replay?{urlencode({'run': name}, errors='replace')}"]
    for rule in rules:
        definition_of(read_rule(rule))  # a mistake is reported here, and not in a browser
        arguments.append(f"--rule={rule.absolute()}")
    names = list(map(_hostname, hosts))
    options = [f"--server.address={address}", f"--server.port={_free_port(address, port)}"]
    options += [f"--server.baseUrlPath={base_path.strip('/')}"]
    options += [f"--server.allowedHosts={name}" for name in (*names, _LOOPBACK, "localhost")]
    options += [f"--server.corsAllowedOrigins=https://{name}" for name in names]
    sys.dont_write_bytecode = True  # Streamlit imports the app from inside the installed package
    words = ["run", str(ROOT / "dashboard" / "app.py"), *options, "--", *arguments, *([] if token else ["--no-token"])]
    with suppress(KeyboardInterrupt), handling(interrupt), streamlit.make_context("streamlit", words) as context:
        streamlit.invoke(context)


def dashboard(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Where the runs are. By default, results.")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="By default, the first free one from 8501.")] = None,
    no_token: Annotated[bool, typer.Option("--no-token", help="Let in anyone who can reach the port.")] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Also answer to this name, such as a proxy's. Repeatable.")
    ] = None,
    base_path: Annotated[str, typer.Option(metavar="PATH", help="A prefix that a proxy leaves in each address.")] = "",
    listen: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")] = _LOOPBACK,
    rule: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Trust this rule, and offer it in the lab. Repeatable.")
    ] = None,
) -> None:
    """Browse figures and runs, replay them, and experiment in the lab. Only the link that it prints lets you in."""
    if folder is not None and folder != Path("results") and not folder.exists():
        raise Refusal(f"{folder}: no such folder")
    hosts = allow_host or []
    launch(
        folder or Path("results"),
        port,
        token=not no_token,
        hosts=hosts,
        base_path=base_path,
        address=listen,
        rules=rule or [],
    )


COMMANDS = (dashboard,)
