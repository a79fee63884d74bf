"""The front page: every study's figure, by theme."""

import io
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from gridkin.core.errors import Refusal
from gridkin.dashboard.figures import inside, label_of, printed_figure, read_findings, study_names
from gridkin.dashboard.folder import FileVersion, Folder
from gridkin.dashboard.plotly_panels import Json
from gridkin.studies.findings import count_verdicts
from gridkin.studies.folders import FINDINGS

_NO_THEME = "Other studies"
_THUMBNAIL = (720, 480)  # pixels


class _Card(NamedTuple):
    theme: str
    text: str  # all that a search looks in
    shown: Json


def matches(search: str, text: str) -> bool:
    """Whether each word of the search is in the text, whatever their case and accents."""
    search, text = (
        "".join(c for c in unicodedata.normalize("NFKD", words.casefold()) if not unicodedata.combining(c))
        for words in (search, text)
    )
    return all(word in text for word in search.split())


@lru_cache(maxsize=1024)
def _card(folder: Folder, study: str, version: FileVersion) -> _Card:
    name = label_of(folder, study)
    try:
        found = read_findings(folder, study)
    except Refusal as error:
        return _Card(_NO_THEME, name, {"study": study, "name": name, "title": str(error), "verdicts": {}})
    text = " ".join((name, found.title, found.theme, found.caption, found.citation, *(c.claim for c in found.claims)))
    shown = {"study": study, "name": name, "title": found.title, "verdicts": count_verdicts(found.claims)}
    return _Card(found.theme or _NO_THEME, text, shown)


def gallery(folder: Folder, search: str) -> Json:
    """Studies with no theme, which are usually the user's own, come first."""
    cards = [_card(folder, study, folder.version_of(inside(study, FINDINGS))) for study in study_names(folder)]
    themes: dict[str, list[Json]] = {}
    for card in sorted(cards, key=lambda card: (card.theme != _NO_THEME, card.theme)):
        if matches(search, card.text):
            themes.setdefault(card.theme, []).append(card.shown)
    return {"total": len(cards), "themes": list(themes.items())}


def thumbnail(folder: Folder, study: str) -> bytes:
    return _thumbnail(folder, study, folder.version_of(inside(study, "figure.png")))


@lru_cache(maxsize=256)
def _thumbnail(folder: Folder, study: str, version: FileVersion) -> bytes:
    """The top of the figure."""
    with Image.open(io.BytesIO(printed_figure(folder, study))) as figure:
        top = figure.crop((0, 0, figure.width, min(figure.height, figure.width * _THUMBNAIL[1] // _THUMBNAIL[0])))
    top.thumbnail(_THUMBNAIL)
    top.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return file.getvalue()
