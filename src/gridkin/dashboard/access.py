"""Who may use the dashboard: a browser that was given its token, on one of its own pages, under an allowed name."""

import html
import os
import secrets
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost")
_COOKIE_SECONDS = 30 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'",
    "Cache-Control": "no-cache",  # or an upgrade would meet old scripts
    "Referrer-Policy": "same-origin",
}
_ASK_FOR_TOKEN = """<!doctype html><html lang="en"><title>gridkin</title>
<body style="font: 1rem/1.5 system-ui; max-width: 36rem; margin: 4rem auto"><h1>This dashboard needs its token</h1>
<p>The terminal in which it was started shows a link that ends in <code>?token=…</code>. Open that link, or paste the
token here. Each start of the dashboard has a new one.</p>
<form><input name="token" aria-label="Token" size="36"> <button>Open</button></form>"""


def _hostname(address: str) -> str | None:
    try:
        return urlsplit(address).hostname
    except ValueError:
        return None


class Guard:
    """ASGI middleware. With no `token`, anyone who can reach the port gets in."""

    def __init__(self, app: ASGIApp, hosts: Sequence[str], token: str | None, base_path: str = "") -> None:
        self._app, self._hosts, self._token = app, {host.lower() for host in hosts}, token
        self._health = str(PurePosixPath("/", base_path, "_stcore/health"))  # it says only that the server is up

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.strip().encode(errors="replace"), str(self._token).encode())

    def _turn_away(self, request: HTTPConnection) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if (name := _hostname(f"//{host}")) not in self._hosts:
            return PlainTextResponse(f"To use the dashboard under this name, start it with --allow-host {name}", 400)
        # Another port of this machine may be another user's. A proxy may have replaced the host by ours.
        if origin and origin.partition("://")[2] != host and _hostname(origin) not in self._hosts - {*LOOPBACK}:
            return PlainTextResponse("A page of another site made this request; for a proxy, use --allow-host", 403)
        if self._token is None or request.scope["path"] == self._health:
            return None
        cookie = f"gridkin-{request.scope['server'][1]}"  # browsers share cookies between ports
        if request.scope["type"] == "http" and self._is_token(request.query_params.get("token", "")):
            # Both the address and the cookie's path are relative, so that they hold under any proxy's prefix.
            page, rest = request.url.path.rpartition("/")[2], request.url.remove_query_params("token").query
            response = RedirectResponse(f"./{quote(page)}?{rest}".removesuffix("?"), 303)
            response.set_cookie(cookie, self._token, _COOKIE_SECONDS, path=None, httponly=True)
            return response
        return None if self._is_token(request.cookies.get(cookie, "")) else HTMLResponse(_ASK_FOR_TOKEN, 403)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        response = None if scope["type"] == "lifespan" else self._turn_away(HTTPConnection(scope))
        await (response or self._app)(scope, receive, send_with_headers)


def open_in_browser(link: str, private_folder: Path) -> None:
    """Through a file, because other users of the machine can read a browser's command line."""
    # With no screen, `webbrowser` would take over the terminal with a text browser.
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_screen and sys.stdout.isatty():
        page = private_folder / "open.html"
        page.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(link)}">', encoding="utf-8")
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
