"""One Jupyter kernel, held to limits on time and memory, and ended with all that it started."""

import contextlib
import functools
import os
import secrets
import shutil
import site
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import zmq
from jupyter_client.connect import LocalPortCache, port_names, write_connection_file
from jupyter_client.launcher import launch_kernel
from jupyter_client.session import Session

from coursekit.files.errors import UserError
from coursekit.sheets.running.sandbox import Sandbox

START_SECONDS = 120  # generous: only a broken installation should run into it
POLL_MILLISECONDS = 100
REPLY_LIMIT = 2**24  # bytes; a report is far smaller
TEMPORARY_PATH_LIMIT = 70  # bytes; the whole path of a Unix socket may have only about 100
# Student code inherits these variables alone, so that the instructor's tokens stay private.
WINDOWS = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE")
INHERITED = ("PATH", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "PYTHONPATH", *WINDOWS)
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Processor seconds between two polls, below which the code was asleep. Not 0, because macOS
# counts in nanoseconds, and so sees a loop of short sleeps at work in every interval.
ASLEEP = 0.005
CRASHED, KILLED = "crashed Python", "was killed from outside"
# SIGKILL and SIGTERM, as Python and as bubblewrap report them. No slip in a notebook sends these.
KILL_STATUSES = (-9, -15, 128 + 9, 128 + 15)
# Windows sends Ctrl+C to a console's whole process group. It is meant for us, not for a cell.
OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)

_ports = threading.Lock()  # LocalPortCache is not made for threads


class KernelError(UserError):
    """The kernel did not start. That is no fault of the student's."""


class Cancelled(Exception):
    """The run is being interrupted."""


@dataclass(frozen=True)
class Conditions:
    """How code is run. The limits are seconds a cell, and megabytes."""

    seconds: float
    megabytes: int
    variables: Mapping[str, str] = field(default_factory=dict)
    own_code: bool = False  # a student checking their own sheet keeps their home and environment
    sandbox: Sandbox | None = None
    cancel: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Outcome:
    """What came of running a cell. If ``stopped`` gives a reason, the kernel is gone."""

    error: str = ""
    message: str = ""
    line: str = ""
    from_check: bool = False
    printed: str = ""
    value: str = ""  # the number or truth value that the cell ended on
    hidden: bool = False  # whether it got as far as a test's hidden part
    typed: list[str] = field(default_factory=list)  # for a personal problem: the id and answers
    numbers: list[str] = field(default_factory=list)  # and which it had; see homework.Points
    shown: list[dict[str, str]] = field(default_factory=list)  # its outputs, if they are recorded
    found: list[str] = field(default_factory=list)  # files that it sought in another place
    stopped: str = ""

    @property
    def succeeded(self) -> bool:
        return not (self.error or self.stopped)


class Stopwatch:
    """Counts while code computes or sleeps, but not while it queues for a processor.

    A busy machine must not cost a student any points. ``used`` is the code's processor seconds.
    """

    def __init__(self, used: float) -> None:
        self.spent, self.used, self.polled = 0.0, used, time.monotonic()

    def read(self, used: float) -> float:
        """The seconds spent so far. Call it once for each poll."""
        now = time.monotonic()
        possible = (now - self.polled) * (os.cpu_count() or 1)  # Wine's count can leap past this
        computed = min(used - self.used, possible)
        self.spent += computed if computed > ASLEEP else POLL_MILLISECONDS / 1000
        self.used, self.polled = used, now
        return self.spent


class Kernel:
    """A fresh kernel of this very Python, whatever kernel a notebook asks for.

    Only the channel for requests and replies is connected, so that displays cost nothing.
    """

    def __init__(self, folder: Path, conditions: Conditions) -> None:
        self.conditions = conditions
        self.reply: dict[str, Any] = {}
        self.token = secrets.token_hex(16)
        self.session = Session(key=secrets.token_hex(32).encode())
        with contextlib.ExitStack() as undo:
            private = Path(undo.enter_context(_private_folder()))
            self.socket: zmq.Socket = zmq.Context.instance().socket(zmq.DEALER)
            undo.callback(self.socket.close)
            self.socket.set(zmq.LINGER, 0)
            self.socket.set(zmq.RECONNECT_IVL, 10)  # milliseconds: we call before it listens
            self.socket.set(zmq.MAXMSGSIZE, REPLY_LIMIT)
            self._launch(folder, private, undo)
            undo.callback(self._kill)
            if (outcome := self._request("", START_SECONDS, memory=False)).stopped:
                log = (private / "log").read_text(encoding="utf-8", errors="replace").strip()
                reason = log.splitlines()[-1] if log else f"it {outcome.stopped}"
                raise KernelError(f"Python's kernel did not start: {reason}")
            self.close = undo.pop_all().close

    def run(self, code: str, extra_seconds: float = 0) -> Outcome:
        return self._request(code, self.conditions.seconds + extra_seconds, memory=True)

    def uncompiled_sources(self) -> list[str]:
        """The files that this kernel had to compile, and that the next would compile again."""
        question = "__import__('IPython').display.JSON(get_ipython().uncompiled_sources())"
        self._request("", START_SECONDS, memory=False, user_expressions={"files": question})
        answer = self.reply.get("user_expressions", {}).get("files", {})
        return answer.get("data", {}).get("application/json", [])

    def _launch(self, folder: Path, private: Path, undo: contextlib.ExitStack) -> None:
        (private / "tmp").mkdir()
        shutil.copytree(_font_cache(), private / "matplotlib", ignore=_all_but_font_lists)
        # Unix sockets are files, so they reach into a sandbox that has no network.
        unix = os.name == "posix"
        ip, transport = (str(private / "s"), "ipc") if unix else ("127.0.0.1", "tcp")
        ports: dict[str, Any] = {} if unix else {n: _reserve_port(ip, undo) for n in port_names}
        file, connection = write_connection_file(
            str(private / "kernel.json"), ip=ip, transport=transport, key=self.session.key, **ports
        )
        command = [sys.executable, "-P", str(Path(__file__).with_name("kernel_main.py")), file]
        if sandbox := self.conditions.sandbox:
            command = sandbox.command(private, folder) + command
        with (private / "log").open("wb") as log:
            self.popen = launch_kernel(
                command,
                stdout=subprocess.DEVNULL,
                stderr=log.fileno(),
                env=self._environment(private),
                cwd=str(folder),
                independent=bool(sandbox),  # which watches for our end by itself
                creationflags=OWN_GROUP,
            )
        self.root = psutil.Process(self.popen.pid)
        self.family = [self.root]
        self.socket.connect(f"{transport}://{ip}{'-' if unix else ':'}{connection['shell_port']}")

    def _environment(self, private: Path) -> dict[str, str]:
        variables = dict(os.environ)
        if not self.conditions.own_code:
            variables = {name: variables[name] for name in INHERITED if name in variables}
            variables["PYTHONUSERBASE"] = site.getuserbase()
            places = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
            variables |= dict.fromkeys(places, str(private / "tmp"))
        return {
            **variables,
            **dict.fromkeys(THREADS, "1"),
            "IPYTHONDIR": str(private / "tmp"),  # start-up files must not help a sheet at home
            "MPLCONFIGDIR": str(private / "matplotlib"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",  # as in Jupyter
            "PYTHONHASHSEED": "0",  # the order of a set must not change a mark between runs
            "PYTHONUTF8": "1",
            "COURSEKIT_KERNEL": self.token,
            **self.conditions.variables,
        }

    def _request(self, code: str, seconds: float, *, memory: bool, **extra: Any) -> Outcome:
        request = {"code": code, "silent": False, "allow_stdin": False, "stop_on_error": False}
        watch = Stopwatch(self._usage()[0])
        self.session.send(self.socket, "execute_request", request | extra)
        while True:
            replied = self.socket.poll(POLL_MILLISECONDS)
            if self.conditions.cancel.is_set():
                raise Cancelled
            if not replied and self.popen.poll() is not None:
                return Outcome(stopped=KILLED if self.popen.poll() in KILL_STATUSES else CRASHED)
            if not replied or not code:
                with contextlib.suppress(psutil.Error):
                    self.family = [self.root, *self.root.children(recursive=True)]
            used, resident = self._usage()
            if memory and resident > self.conditions.megabytes * 2**20:
                return Outcome(stopped=f"used more than {self.conditions.megabytes} MB of memory")
            if replied:
                return self._outcome()
            if watch.read(used) > seconds:
                return Outcome(stopped=f"ran past the time limit of {seconds:g} s")

    def _outcome(self) -> Outcome:
        try:
            message: Any = self.session.recv(self.socket)[1]
            self.reply = message["content"]
            return Outcome(**self.reply["report"])
        except (KeyError, TypeError, ValueError):
            return Outcome(stopped=CRASHED)

    def _usage(self) -> tuple[float, int]:
        """Processor seconds and resident bytes, of the kernel and all that it started."""
        seconds, resident = 0.0, 0
        for process in self.family:
            with contextlib.suppress(psutil.Error), process.oneshot():
                seconds += sum(process.cpu_times()[:4])
                resident += process.memory_info().rss
        return seconds, resident

    def _kill(self) -> None:
        family = set(self.family)
        while family:
            for process in family:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            self.popen.wait()
            # A sandbox takes its processes with it. Elsewhere some may have left their parent.
            family = (
                set()
                if self.conditions.sandbox
                else set(filter(self._started, psutil.process_iter()))
            )

    def _started(self, process: psutil.Process) -> bool:
        """Whether the process descends from this kernel, whose token it then has inherited."""
        try:
            if process.create_time() < self.root.create_time():
                return False
            return process.environ().get("COURSEKIT_KERNEL") == self.token
        except (psutil.Error, OSError):
            return False


def _reserve_port(ip: str, undo: contextlib.ExitStack) -> int:
    """A free port that no other kernel of ours is about to take, until this one has ended."""
    with _ports:
        cache = LocalPortCache.instance()
        port = cache.find_available_port(ip)
    undo.callback(cache.return_port, port)
    return port


def _private_folder() -> tempfile.TemporaryDirectory[str]:
    too_long = len(os.fsencode(tempfile.gettempdir())) > TEMPORARY_PATH_LIMIT
    parent = "/tmp" if too_long and os.name == "posix" else None
    return tempfile.TemporaryDirectory(prefix="coursekit-", dir=parent, ignore_cleanup_errors=True)


@functools.cache
def _font_cache() -> str:
    """Matplotlib's list of fonts, which each kernel would otherwise spend seconds making anew."""
    import matplotlib.font_manager

    return matplotlib.get_cachedir()


def _all_but_font_lists(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not (name.startswith("fontlist") and name.endswith(".json"))]
