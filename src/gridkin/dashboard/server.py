"""The routes that the dashboard's scripts call, and the guard on every request.

A lattice reaches the browser here, and not through a rerun of a Streamlit page, which takes many times as long.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from plotly.offline import get_plotlyjs
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gridkin.core.errors import Refusal
from gridkin.dashboard.figures import chart_of, snapshot_of
from gridkin.dashboard.lab import Board, Stroke
from gridkin.dashboard.player import Query
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.session import Dashboard
from gridkin.dashboard.shown_run import Unfinished

_UNCOMPRESSED = {"Content-Encoding": "identity"}  # keeps Streamlit from gzipping, which only slows a local link
_NO_OTHER_HOST = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"


class _Study(BaseModel):
    study: str


class _Snapshot(BaseModel):
    run: str
    generation: Annotated[int, Field(ge=0)] | Literal["last"]
    colouring: str | None = None


class _OwnPagesOnly:
    """Turns away requests that another site's page makes, and keeps our pages from contacting another host.

    Streamlit would turn such a request away too, but only after asking the internet for this machine's address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", _NO_OTHER_HOST)
                headers.setdefault("Cache-Control", "no-cache")  # or an upgrade would meet old scripts
            await send(message)

        headers = Headers(raw=list(scope.get("headers", [])))
        if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
            await PlainTextResponse("Invalid origin header", 403)(scope, receive, send)
        else:
            await self._app(scope, receive, send_with_policy)


def guards(hosts: Sequence[str]) -> list[Middleware]:
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(_OwnPagesOnly)]


def _endpoint(answer: Callable[..., Json]) -> Callable[[Request], Awaitable[Response]]:
    """`answer` takes the body and the parts of the path. A refusal is an answer too, for the page to show."""

    def reply(body: bytes, parts: dict[str, Any]) -> Response:
        try:
            result = answer(body, **parts)
        except Unfinished as work:
            result = {"remaining": work.remaining}
        except Refusal as error:
            result = {"refusal": str(error)}
        except ValidationError:
            return PlainTextResponse("Invalid request", 400)
        content = to_json(result, inf_nan_mode="null", fallback=np.generic.item)
        return Response(content, headers=_UNCOMPRESSED, media_type="application/json")

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(reply, await request.body(), request.path_params)

    return endpoint


def routes(dashboard: Dashboard, scripts: Path) -> list[BaseRoute]:
    def player(body: bytes, token: str, verb: str) -> Json:
        player = dashboard.player(token)
        questions = {"frame": player.frame, "cell": player.cell, "clusters": player.clusters, "plots": player.plots}
        if verb in questions:
            return questions[verb](Query.model_validate_json(body))
        if isinstance(player, Board) and verb == "paint":
            player.paint(Stroke.model_validate_json(body))
        elif isinstance(player, Board) and verb in ("undo", "reset", "reseed"):
            getattr(player, verb)()
        else:
            raise Refusal("this view cannot do that")
        return {"revision": player.revision, "generation": player.generation}

    def chart(body: bytes) -> Json:
        return chart_of(dashboard.folder, _Study.model_validate_json(body).study)

    def snapshot(body: bytes) -> Json:
        wanted = _Snapshot.model_validate_json(body)
        generation = None if wanted.generation == "last" else wanted.generation
        return snapshot_of(dashboard.folder, wanted.run, generation, wanted.colouring)

    plotly, for_a_day = cache(get_plotlyjs), _UNCOMPRESSED | {"Cache-Control": "max-age=86400"}
    return [
        Route("/gridkin/player/{token}/{verb}", _endpoint(player), methods=["POST"]),
        Route("/gridkin/chart", _endpoint(chart), methods=["POST"]),
        Route("/gridkin/snapshot", _endpoint(snapshot), methods=["POST"]),
        Route("/gridkin/plotly.js", lambda _: Response(plotly(), headers=for_a_day, media_type="text/javascript")),
        Mount("/gridkin/browser", StaticFiles(directory=scripts)),
    ]
