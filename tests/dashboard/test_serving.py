"""However it is launched, the dashboard serves only this machine, and only a browser that has its token."""

import os
import signal
import socket
import subprocess
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from gridkin.core.bundle import ROOT
from tests.dashboard.driving import Tab, serving
from tests.dashboard.relay import relayed


def status(server, path, method="GET", **headers):
    address = urlsplit(server.url)
    connection = HTTPConnection(address.netloc)
    connection.request(method, path, headers={"Cookie": f"gridkin-{address.port}={server.token}"} | headers)
    with connection.getresponse() as response:
        return response.status


@pytest.mark.parametrize("launcher", ["gridkin", "streamlit"])
def test_it_listens_on_loopback_and_answers_only_to_its_own_name(launcher, tmp_path):
    words = ["dashboard"] if launcher == "gridkin" else ["run", ROOT / "dashboard" / "app.py"]
    option = "--port" if launcher == "gridkin" else "--server.port"
    with serving(*words, module=launcher, port_option=option, cwd=tmp_path) as server:
        assert status(server, "/") == status(server, "/gridkin/browser/player.js", Host="localhost") == 200
        assert status(server, "/", Host="elsewhere.invalid") == 400
        assert status(server, "/gridkin/plotly.js", Origin="http://elsewhere.invalid") == 403
        assert status(server, "/gridkin/browser/../app.py") in (400, 404)
        assert {link.laddr.ip for link in psutil.Process(server.process.pid).net_connections()} == {"127.0.0.1"}
    assert not any(tmp_path.iterdir())


def test_without_the_token_nothing_is_served(server):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "A" * 22 + "=="
    assert status(server, "/_stcore/stream", **upgrade) == 101
    for stranger in (server._replace(token=""), server._replace(token="0" * 32)):
        paths = ("/", "/?token=", "/?token=%C3%A9", "/media/a.png", "/gridkin/plotly.js")
        assert {status(stranger, path) for path in paths} == {403}
        assert (
            status(stranger, "/gridkin/page/gallery", "POST") == status(stranger, "/_stcore/stream", **upgrade) == 403
        )
        assert status(stranger, "/_stcore/health") == 200
        assert status(stranger, "/a/_stcore/health") == status(stranger, "/", Host="localhost/_stcore/health#") == 403
    assert status(server, "/gridkin/page/gallery", "POST", Origin="http://127.0.0.1:1") == 403


def test_a_visitor_is_told_where_the_link_is_and_the_token_becomes_a_lasting_cookie(context, server):
    with context.browser.new_context() as stranger:
        tab = Tab(stranger, f"{server.url}/lab")
        tab.shows("The terminal in which it was started shows a link")
        tab.enter("Token", server.token)
        assert "token" not in tab.at(0).page.url
        (cookie,) = (cookie for cookie in stranger.cookies() if cookie["value"] == server.token)
        assert cookie["httpOnly"]
        assert cookie["expires"] > time.time() + 7 * 24 * 3600
        Tab(stranger, f"{server.url}/replay?run=chaos.nc").at(0)


def test_a_class_needs_no_token(tmp_path):
    with serving("dashboard", tmp_path, "--no-token") as server:
        assert (server.token, status(server, "/")) == ("", 200)


@pytest.mark.parametrize("proxy_strips_it", [True, False])
def test_it_works_behind_a_proxy_under_a_prefix(visit, results, proxy_strips_it):
    prefix = "/user/7/proxy/8501"
    options = ["--allow-host", "https://hub.localhost/", *([] if proxy_strips_it else ["--base-path", prefix])]
    with (
        serving("dashboard", results, *options) as server,
        relayed(server, prefix=prefix if proxy_strips_it else "", host="hub.localhost") as proxy,
    ):
        tab = visit("", proxy if proxy_strips_it else proxy._replace(url=proxy.url + prefix))
        tab.page.locator(".gk-card").click()
        tab.click_plotted(tab.page.locator(".gk-snapshot img"))
        tab.at(7).page.reload()
        tab.at(7).press("Open in the lab")
        tab.has_address(rf"{prefix}/lab\?board=")
        tab.at(7).go_to("Runs")
        assert tab.download("CSV").read_text().startswith("run,")
        tab.page.goto("about:blank")


def test_a_wrong_folder_or_a_busy_port_gets_one_line(cli, tmp_path):
    assert cli("dashboard", "nowhere", status=2, cwd=tmp_path).stderr == "gridkin: nowhere: no such folder\n"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        problem = cli("dashboard", tmp_path, "--port", port, status=2).stderr
    assert problem == f"gridkin: --port: {port} is in use; choose another\n"


def test_ctrl_c_stops_it_quietly_and_removes_its_uploads(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with serving("dashboard", tmp_path, stderr=subprocess.PIPE, env=environment) as server:
        assert status(server, "/") == 200
        assert len(list(tmp_path.glob("gridkin-*"))) == 1
        server.process.send_signal(signal.SIGINT)
        assert b"Traceback" not in server.process.communicate()[1]
    assert not list(tmp_path.glob("gridkin-*"))
