"""A server process under measurement, with a clock that can be stepped."""

import mmap
import os
import select
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

BUILD = Path(os.environ.get("LAPSE_BUILD", "build")).resolve()
VALUE = b"v" * 32
DBSIZE = b"*1\r\n$6\r\nDBSIZE\r\n"


def encode(*words: object) -> bytes:
    parts = [word if isinstance(word, bytes) else str(word).encode() for word in words]
    return b"*%d\r\n" % len(parts) + b"".join(b"$%d\r\n%s\r\n" % (len(p), p) for p in parts)


def write_keys(path: Path, deadlines: Iterable[int]) -> Path:
    """A SET of a 13-byte key and a 32-byte value for each deadline, in Unix milliseconds."""
    line = b"*5\r\n$3\r\nSET\r\n$13\r\nkey:%09d\r\n$32\r\n" + VALUE + b"\r\n$4\r\nPXAT\r\n$13\r\n%d\r\n"
    with path.open("wb") as file:
        file.writelines(line % pair for pair in enumerate(deadlines))
    return path


def wait_until(condition: Callable[[], bool], limit: float = 300) -> float:
    """Returns the seconds that it took."""
    start = time.perf_counter()
    while not condition():
        if time.perf_counter() - start > limit:
            raise TimeoutError
        time.sleep(0.002)
    return time.perf_counter() - start


class Server:
    def __init__(self, program: str, folder: str, flags: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.command = [program, "--port", str(self.port), "--bind", "127.0.0.1", "--dir", folder,
                        "--save", "", "--repl-diskless-sync-delay", "0", "--repl-timeout", "1000000",
                        "--client-output-buffer-limit", "replica", "0", "0", "0", *flags.split()]
        self.clock_file = os.memfd_create("clock")
        os.ftruncate(self.clock_file, mmap.PAGESIZE)
        self.clock = mmap.mmap(self.clock_file, mmap.PAGESIZE)
        self.start()

    def start(self) -> None:
        environment = {"LD_PRELOAD": str(BUILD / "liblapse-clock.so"),
                       "LAPSE_CLOCK": f"/proc/self/fd/{self.clock_file}"}
        self.process = subprocess.Popen(self.command, env=environment, pass_fds=[self.clock_file],
                                        stdout=subprocess.DEVNULL)
        wait_until(self.connect)
        wait_until(lambda: self.info("loading") == "0")

    def connect(self) -> bool:
        try:
            self.socket = socket.create_connection(("127.0.0.1", self.port))
        except ConnectionRefusedError:
            return False
        self.replies = self.socket.makefile("rb")
        return True

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def ask(self, *words: object) -> str:
        self.socket.sendall(encode(*words))
        line = self.replies.readline()
        if line.startswith(b"$") and line != b"$-1\r\n":
            return self.replies.read(int(line[1:]) + 2).decode()
        return line[1:].decode().strip()

    def key_count(self, polls: bool) -> int:
        """A client that polls never waits for its own core to wake."""
        self.socket.sendall(DBSIZE)
        while polls and not select.select([self.socket], [], [], 0)[0]:
            pass
        return int(self.replies.readline()[1:])

    def info(self, field: str) -> str:
        return self.ask("INFO").split(f"\n{field}:")[1].split("\r")[0]

    def set_time(self, unix_ms: int) -> None:
        """Writes the offset of the setting in use; see harness/cluster/process/clock_page.h."""
        struct.pack_into("q", self.clock, 16, unix_ms * 1000 - time.time_ns() // 1000)

    def pipe(self, commands: Path) -> None:
        with commands.open("rb") as file:
            subprocess.run(["redis-cli", "-p", str(self.port), "--pipe"], stdin=file, check=True,
                           stdout=subprocess.DEVNULL)

    def benchmark(self, arguments: str) -> None:
        subprocess.run(["redis-benchmark", "-p", str(self.port), "-q", *arguments.split()],
                       check=True, stdout=subprocess.DEVNULL)

    def cpu_seconds(self) -> float:
        return float(self.info("used_cpu_sys")) + float(self.info("used_cpu_user"))

    def resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * mmap.PAGESIZE

    def peak_bytes(self) -> int:
        return 1024 * int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0])

    def follow(self, primary: "Server") -> float:
        self.ask("REPLICAOF", "127.0.0.1", primary.port)
        return wait_until(lambda: self.info("master_link_status") == "up")


@contextmanager
def running(program: str, flags: str = "") -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(program, folder, flags)
        try:
            yield server
        finally:
            server.stop()
