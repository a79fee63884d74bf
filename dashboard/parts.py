"""What several pages are built from."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st
from jinja2 import Environment, FileSystemLoader

from gridkin.core.errors import Refusal
from gridkin.dashboard.session import Dashboard, Session

HERE = Path(__file__).resolve().parent
DASHBOARD = Dashboard(Path(sys.argv[1] if sys.argv[1:] else "results"), *sys.argv[2:3])
_TEMPLATES = Environment(loader=FileSystemLoader(HERE / "templates"), autoescape=True)


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session(DASHBOARD)
    found: Session = st.session_state["session"]
    return found


def show(piece: str, *values: Any) -> None:
    """A macro of templates/pieces.html. Text from a file goes through here: Streamlit would read it as Markdown."""
    st.html(str(getattr(_TEMPLATES.get_template("pieces.html").module, piece)(*values)))


@contextmanager
def refusals_noted() -> Iterator[None]:
    """For a callback, which runs before the page is drawn. `show_refusal` then shows it."""
    try:
        yield
    except Refusal as error:
        st.session_state["refusal"] = str(error)


def show_refusal() -> None:
    with st.container():  # always there, so that what follows keeps its place and is not mounted again
        if "refusal" in st.session_state:
            show("refusal", st.session_state.pop("refusal"))


def go_to(page: str, **address: Any) -> NoReturn:
    st.switch_page(HERE / "pages" / f"{page}.py", query_params={key: str(value) for key, value in address.items()})


def mount(script: str, data: dict[str, Any]) -> Any:
    """Run a script of browser/. Returns what it has sent as its `event` since the last rerun, if anything."""
    # On one line, Streamlit would take this for a path.
    loader = (
        f'const url = new URL("gridkin/browser/{script}.js", location);\nexport default (await import(url)).default;'
    )
    component = st.components.v2.component(f"gridkin_{script}", js=loader, isolate_styles=False)
    return component(key=script, data=data, on_event_change=lambda: None).get("event")


def how_to_get_runs(what: str) -> None:
    st.info(
        f"**No {what} here yet.** Run `make` or `gridkin reproduce` for the published studies, or "
        "`gridkin run SCENARIO.yaml -o results/RUN.nc` for a run of your own, and then reload this page. "
        "The lab needs neither.",
        icon=":material/lightbulb:",
    )
    st.page_link(HERE / "pages" / "lab.py", label="Open the lab", icon=":material/science:")
