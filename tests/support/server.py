"""A real JupyterLab, started as a student starts it."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import time

import psutil
from support.mock import save


def _records(home):
    return [path.read_bytes() for path in home.glob("runtime/jpserver-*.json")]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(home):
    """``coursekit start``, for a user who has another python3 kernel, preferred to ours."""
    decoy = {"argv": ["no-such-python", "{connection_file}"], "display_name": "Other"}
    save(home / "data/kernels/python3/kernel.json", decoy)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("JUPYTER")} | {
        "JUPYTER_PATH": str(home / "data"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    command = [sys.executable, "-m", "coursekit", "start", "--no-browser", "--port", "0"]
    # Left alone, JupyterLab asks the internet for news and updates.
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    with (home / "log").open("wb") as log:
        server = psutil.Popen(
            command, cwd=home, env=environment, stdout=log, stderr=subprocess.STDOUT
        )
    try:
        while not (whole := [r for r in _records(home) if r.rstrip().endswith(b"}")]):
            assert server.poll() is None, (home / "log").read_text("utf-8")
            time.sleep(0.1)
        info = json.loads(whole[0])
        while not _listens(info["port"]):  # it announces itself a moment before it does
            assert server.poll() is None, (home / "log").read_text("utf-8")
            time.sleep(0.1)
        yield info
    finally:
        for process in [*server.children(recursive=True), server] if server.poll() is None else []:
            with contextlib.suppress(psutil.Error):
                process.kill()
        server.wait()
