"""The dashboard: `streamlit run dashboard/app.py [-- DIR]`, or `gridkin dashboard`."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from parts import ARGUMENTS, DASHBOARD, HERE, mount
from starlette.middleware import Middleware

from gridkin.dashboard.access import LOOPBACK, Guard, open_in_browser
from gridkin.dashboard.server import routes

PAGES = {
    "figures": ("Figures", ":material/monitoring:"),
    "runs": ("Runs", ":material/table_rows:"),
    "replay": ("Replay", ":material/play_circle:"),
    "lab": ("Lab", ":material/science:"),
}
TOKEN = None if ARGUMENTS.no_token else secrets.token_hex(16)
HOSTS, BASE_PATH = st.get_option("server.allowedHosts"), st.get_option("server.baseUrlPath").strip("/")


def main() -> None:
    st.set_page_config(page_title="gridkin", page_icon=HERE / "browser" / "icon.svg", layout="wide")
    st.logo(HERE / "browser" / "icon.svg")
    st.html(HERE / "browser" / "page.css")
    pages = [
        st.Page(HERE / "pages" / f"{name}.py", title=title, icon=icon, url_path=name)
        for name, (title, icon) in PAGES.items()
    ]
    # A default page has no address of its own, so it stands beside the others, which keep theirs.
    home = st.Page(lambda: mount("gallery"), title="gridkin", default=True, visibility="hidden")
    st.navigation([home, *pages], position="top").run()


def announce() -> None:
    page = ARGUMENTS.page + (f"{'&' if '?' in ARGUMENTS.page else '?'}token={TOKEN}" if TOKEN else "")
    path = f"{BASE_PATH}/{page}" if BASE_PATH else page
    link = f"http://127.0.0.1:{st.get_option('server.port')}/{path}"
    if (address := st.get_option("server.address")) not in (*LOOPBACK, "0.0.0.0"):
        link = link.replace("127.0.0.1", address, 1)
    print(f"The dashboard is at {link}", flush=True)
    if TOKEN and set(HOSTS) - set(LOOPBACK):
        print(f"Under another name, or through a proxy, end its address with /?token={TOKEN}", flush=True)
    open_in_browser(link, DASHBOARD.folder.private)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    announce()
    yield
    DASHBOARD.close()


app = st.App(
    main,
    routes=[routes(DASHBOARD, HERE / "browser", BASE_PATH)],
    middleware=[Middleware(Guard, hosts=HOSTS, token=TOKEN, base_path=BASE_PATH)],
    lifespan=lifespan,
)
