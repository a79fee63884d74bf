"""The dashboard: `streamlit run dashboard/app.py [-- DIR [RUN]]`, or `gridkin dashboard`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from parts import DASHBOARD, HERE

from gridkin.dashboard.figures import study_names
from gridkin.dashboard.server import guards, routes

PAGES = {
    "figures": ("Figures", ":material/monitoring:"),
    "runs": ("Runs", ":material/table_rows:"),
    "replay": ("Replay", ":material/play_circle:"),
    "lab": ("Lab", ":material/science:"),
}


def main() -> None:
    st.set_page_config(
        page_title="gridkin", page_icon=HERE / "browser" / "icon.svg", layout="wide", initial_sidebar_state=330
    )
    st.logo(HERE / "browser" / "icon.svg")
    st.html(HERE / "browser" / "page.css")
    pages = {
        name: st.Page(HERE / "pages" / f"{name}.py", title=title, icon=icon, url_path=name)
        for name, (title, icon) in PAGES.items()
    }

    def home() -> None:
        """A default page has no address of its own, so this one stands in and each of the others keeps its own."""
        has_studies = study_names(DASHBOARD.folder)
        st.switch_page(pages["replay" if DASHBOARD.first_run else "figures" if has_studies else "runs"])

    st.navigation([st.Page(home, default=True, visibility="hidden"), *pages.values()], position="top").run()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    yield
    DASHBOARD.close()


app = st.App(
    main,
    routes=routes(DASHBOARD, HERE / "browser"),
    middleware=guards(st.get_option("server.allowedHosts")),
    lifespan=lifespan,
)
