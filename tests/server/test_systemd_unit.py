import configparser
import http.client
import shlex
import shutil
import signal
import subprocess

import pytest

from support.installed import ROOT
from support.project import BIN

UNIT = ROOT / "systemd/headwater.service"


def test_systemd_accepts_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed")
    # It looks for the program only where the system keeps them.
    (copy := tmp_path / UNIT.name).write_text(UNIT.read_text().replace("ExecStart=", f"ExecStart={BIN}/"))
    done = subprocess.run(["systemd-analyze", "verify", copy], capture_output=True, text=True, check=False)
    assert (done.returncode, [line for line in done.stderr.splitlines() if UNIT.name in line]) == (0, [])


def test_its_command_serves_stops_and_is_not_restarted_for_wrong_settings(project):
    unit = configparser.ConfigParser()
    unit.read(UNIT)
    service = unit["Service"]
    words = [
        str(project.folder) if word == service["WorkingDirectory"] else word
        for word in shlex.split(service["ExecStart"])
    ]
    command = [*words, "--listen", "127.0.0.1:0"]
    options = {"env": {"PATH": str(BIN), "HEADWATER_OFFLINE": "1"}, "cwd": "/", "umask": int(service["UMask"], 8)}

    project.configure("finra", enabled=False)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as server:
        try:
            client = http.client.HTTPConnection(server.stderr.readline().split("http://")[1].strip())
            client.request("GET", "/healthz")
            assert client.getresponse().status == 200
            client.close()
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.wait(int(service["TimeoutStopSec"])) == 0

    project.set(contcat="a typo")
    refused = subprocess.run(command, capture_output=True, check=False, **options)
    assert refused.returncode == int(service["RestartPreventExitStatus"])
