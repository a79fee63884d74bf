"""However it is launched, the dashboard serves this machine only."""

import os
import signal
import socket
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from gridkin.core.bundle import ROOT
from tests.dashboard.driving import serving


def status(server, path, **headers):
    connection = HTTPConnection(urlsplit(server.url).netloc)
    connection.request("GET", path, headers=headers)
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
