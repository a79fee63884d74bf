"""The routes that the dashboard's scripts call.

A lattice reaches the browser here, and not through a rerun of a Streamlit page, which takes many times as long.
"""

from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from plotly.offline import get_plotlyjs
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.dashboard.catalogue_filters import search_runs
from gridkin.dashboard.figures import chart_of, snapshot_of
from gridkin.dashboard.gallery import gallery, thumbnail
from gridkin.dashboard.lab import Change, Lab
from gridkin.dashboard.lab_board import Board
from gridkin.dashboard.player import MovieQuery
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.replay import Replay
from gridkin.dashboard.scene import Query
from gridkin.dashboard.shown_run import Unfinished
from gridkin.dashboard.state import Dashboard, Expired

_UNCOMPRESSED = {"Content-Encoding": "identity"}  # keeps Streamlit from gzipping, which only slows a local link


class _Address(BaseModel):
    """The parts of a page's address that the server needs."""

    study: str = ""
    search: str = ""
    run: str = ""
    beside: str | None = None
    generation: Annotated[int, Field(ge=0)] | Literal["last"] = 0
    colouring: str | None = None
    board: str | None = None
    is_own_board: bool = False  # a board that the address got from another tab is copied


def _endpoint(answer: Callable[..., Json | bytes]) -> Callable[[Request], Awaitable[Response]]:
    """`answer` takes the body and the parts of the path. A refusal is an answer too, for the page to show."""

    def reply(body: bytes, parts: dict[str, Any]) -> Response:
        try:
            result = answer(body, **parts)
        except Unfinished as work:
            result = {"remaining": work.remaining}
        except Refusal as error:
            result = {"refusal": str(error)}
        except Expired:
            result = {"expired": True, "refusal": "this view has expired; reload the page"}
        except ValidationError:
            return PlainTextResponse("Invalid request", 400)
        if isinstance(result, bytes):
            return Response(result, headers=_UNCOMPRESSED, media_type="application/octet-stream")
        content = to_json(result, inf_nan_mode="null", fallback=np.generic.item)
        return Response(content, headers=_UNCOMPRESSED, media_type="application/json")

    async def endpoint(request: Request) -> Response:
        if int(request.headers.get("content-length", 0)) > 1.4 * 2**20 * limits.UPLOAD_MEGABYTES:  # it is in base64
            return PlainTextResponse("Too large", 413)
        return await run_in_threadpool(reply, await request.body(), request.path_params)

    return endpoint


def _open_lab(dashboard: Dashboard, address: _Address) -> Json:
    try:
        lab = dashboard.player(address.board or "")
    except Expired:
        lab = None
    if not isinstance(lab, Lab):
        gone = "That board is gone, because the dashboard was restarted or has too many. Here is a new one."
        return {"token": dashboard.register(Lab()), "notice": gone if address.board else None}
    return {"token": address.board if address.is_own_board else dashboard.register(lab.copy())}


def _answer_page(dashboard: Dashboard, address: _Address, question: str) -> Json | bytes:
    match question:
        case "gallery":
            return gallery(dashboard.folder, address.search)
        case "thumbnail":
            return thumbnail(dashboard.folder, address.study)
        case "chart":
            return chart_of(dashboard.folder, address.study)
        case "snapshot":
            generation = None if address.generation == "last" else address.generation
            return snapshot_of(dashboard.folder, address.run, generation, address.colouring)
        case "runs":
            return search_runs(dashboard.catalogue.listing().table, address.search, address.run)
        case "replay":
            replay = Replay(dashboard.folder, address.run, address.beside, dashboard.catalogue.title)
            return {"token": dashboard.register(replay), **replay.heading()}
        case "lab":
            return _open_lab(dashboard, address)
    raise Refusal("the dashboard cannot answer that")


def _answer_player(dashboard: Dashboard, body: bytes, token: str, question: str) -> Json | bytes:
    player = dashboard.player(token)
    match player, question:
        case _, "frame" | "cell" | "readout" | "present" | "plots" | "heatmaps" | "picture":
            answer: Json | bytes = getattr(player, question)(Query.model_validate_json(body))
            return answer
        case _, "movie":
            return player.movie(MovieQuery.model_validate_json(body))
        case Lab(), "change":
            return player.change(Change.model_validate_json(body))
        case Lab(), "cube":
            return player.cube(Query.model_validate_json(body))
        case Replay(), "lab":
            board = Board.of_cube(player.cube, Query.model_validate_json(body).generation, player.sides[0].title)
            return {"token": dashboard.register(Lab(board, player.cube))}
        case Replay(), "close":
            dashboard.forget(token)
            return {}
    raise Refusal("this view cannot do that")


def routes(dashboard: Dashboard, scripts: Path, base_path: str) -> Mount:
    def page(body: bytes, question: str) -> Json | bytes:
        return _answer_page(dashboard, _Address.model_validate_json(body), question)

    def player(body: bytes, token: str, question: str) -> Json | bytes:
        return _answer_player(dashboard, body, token, question)

    plotly, for_a_day = cache(get_plotlyjs), _UNCOMPRESSED | {"Cache-Control": "private, max-age=86400"}
    own = [
        Route("/page/{question}", _endpoint(page), methods=["POST"]),
        Route("/player/{token}/{question}", _endpoint(player), methods=["POST"]),
        Route("/plotly.js", lambda _: Response(plotly(), headers=for_a_day, media_type="text/javascript")),
        Mount("/browser", StaticFiles(directory=scripts)),
    ]
    return Mount("/" + "/".join(filter(None, (base_path.strip("/"), "gridkin"))), routes=own)
