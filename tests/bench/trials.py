"""What is measured. Each trial returns figures by name, and in all of them less is better."""

import random
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from server import VALUE, Server, encode, running, wait_until, write_keys

Figures = dict[str, float]

HOUR = 3_600_000
DUE = int(time.time()) * 1000 + 24 * HOUR
LATER = DUE + 24 * HOUR
SET_EX = f"-r 1000000 SET k__rand_int__ {VALUE.decode()} EX 100000"
GET = "-r 1000000 GET k__rand_int__"
inputs = TemporaryDirectory()


@cache
def keys(total: int, due: int = 0, spread_ms: int = 1) -> Path:
    """The due ones lie evenly among the rest, and their deadlines up to `spread_ms` before DUE."""
    draw = random.Random(1).randrange
    deadlines = (DUE - draw(spread_ms) if i * due % total < due else LATER for i in range(total))
    return write_keys(Path(inputs.name) / f"{total}-{due}-{spread_ms}", deadlines)


def pass_deadline(server: Server, is_step: bool) -> None:
    """Returns when DUE has just passed: by a step of the clock, or by its ordinary running."""
    lead_ms = 0 if is_step else 500
    server.set_time(DUE + 1 - lead_ms)
    time.sleep(lead_ms / 1000)


def rest(seconds: float, polls: bool) -> None:
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        if not polls:
            time.sleep(seconds)


def watch(server: Server, is_done: Callable[[int], bool], limit: float,
          polls: bool = False) -> tuple[float, list[float]]:
    """Asks DBSIZE a thousand times a second. Returns the seconds taken, and each wait."""
    start = time.perf_counter()
    waits = []
    while True:
        asked = time.perf_counter()
        count = server.key_count(polls)
        now = time.perf_counter()
        waits.append(now - asked)
        if is_done(count) or now - start > limit:
            return now - start, sorted(waits)
        rest(0.001, polls)


def mass_expiry(program: str) -> Figures:
    figures = {}
    for name, spread_ms, polls in (("at once", 1, False), ("at once, with a client that polls", 1, True),
                                   ("over an hour, by a clock step", HOUR, False)):
        with running(program) as server:
            server.pipe(keys(4_200_000, 3_000_000, spread_ms))
            pass_deadline(server, spread_ms > 1)
            seconds, waits = watch(server, lambda count: count <= 1_230_000, 60, polls)
        figures[f"3M of 4.2M keys due {name}: 99% reaped (s)"] = seconds
        figures[f"3M of 4.2M keys due {name}: p99 of requests (ms)"] = 1000 * waits[len(waits) * 99 // 100]
    return figures


def sparse_expiry(program: str) -> Figures:
    figures = {}
    for name, spread_ms in ("at once", 1), ("over an hour, by a clock step", HOUR):
        with running(program) as server:
            server.pipe(keys(2_000_000, 100_000, spread_ms))
            pass_deadline(server, spread_ms > 1)
            seconds, _ = watch(server, lambda count: count == 1_900_000, 2)
        figures[f"100k of 2M keys due {name}: all reaped (ms, given up at 2,000)"] = 1000 * seconds
    return figures


def replicated_expiry(program: str) -> Figures:
    with running(program) as primary, running(program) as replica:
        primary.pipe(keys(4_200_000, 3_000_000))
        replica.follow(primary)
        wait_until(lambda: "state=online" in primary.info("slave0"))
        primary.ask("SET", "marker", 1)
        wait_until(lambda: replica.ask("EXISTS", "marker") == "1")
        pass_deadline(primary, False)
        seconds, _ = watch(replica, lambda count: count <= 1_230_000, 60)
    return {"3M of 4.2M keys due at once: 99% gone from a replica (s)": seconds}


def big_hash(program: str) -> Figures:
    commands = Path(inputs.name) / "hash"
    if not commands.exists():
        batches = ([w for i in range(n, n + 1000) for w in (i, VALUE)] for n in range(0, 2_000_000, 1000))
        commands.write_bytes(b"".join(encode("HSET", "big", *batch) for batch in batches))
    with running(program, "--lazyfree-lazy-expire yes") as server:
        server.pipe(commands)
        server.ask("PEXPIRE", "big", 100)
        _, waits = watch(server, lambda count: False, 1)
    return {"Worst wait as a 2M-field hash expires, lazy free on (ms)": 1000 * waits[-1]}


def cpu_each(server: Server, count: int, arguments: str) -> float:
    before = server.cpu_seconds()
    server.benchmark(f"-c 50 -n {count} {arguments}")
    return 1e6 * (server.cpu_seconds() - before) / count


def requests(program: str) -> Figures:
    figures = {}
    with running(program) as server, running(program) as first, running(program) as second:
        figures["CPU per SET EX, pipeline 32 (µs)"] = cpu_each(server, 3_000_000, f"-P 32 {SET_EX}")
        figures["CPU per GET, pipeline 32 (µs)"] = cpu_each(server, 3_000_000, f"-P 32 {GET}")
        figures["CPU per SET EX, no pipeline (µs)"] = cpu_each(server, 150_000, SET_EX)
        first.follow(server)
        second.follow(server)
        figures["CPU per SET EX, pipeline 32, two replicas (µs)"] = cpu_each(server, 1_000_000, f"-P 32 {SET_EX}")
    with running(program, "--appendonly yes --appendfsync always") as server:
        start = time.perf_counter()
        server.benchmark(f"-c 50 -n 50000 {SET_EX}")
        figures["50,000 SET EX with appendfsync always (s)"] = time.perf_counter() - start
    return figures


def streams(program: str) -> Figures:
    count = 3_000_000
    with running(program) as server:
        empty = server.resident_bytes()
        cpu = cpu_each(server, count, f"-P 32 XADD events * payload {VALUE.decode()}")
        return {"CPU per XADD, pipeline 32 (µs)": cpu,
                "Resident bytes an entry, 3M entries in a stream": (server.resident_bytes() - empty) / count}


def files(program: str) -> Figures:
    with running(program) as server, running(program) as replica:
        empty = server.resident_bytes()
        server.pipe(keys(3_000_000))
        figures = {"Resident bytes a key, 3M keys": (server.resident_bytes() - empty) / 3_000_000}
        start = time.perf_counter()
        server.ask("SAVE")
        figures["SAVE of 3M keys (s)"] = time.perf_counter() - start
        server.stop()
        start = time.perf_counter()
        server.start()
        figures["Restart from that file (s)"] = time.perf_counter() - start
        figures["Full sync of one replica (s)"] = replica.follow(server)
    return figures


def big_value(program: str) -> Figures:
    """Under the default output limit, which sends the replica into a full sync."""
    flags = "--appendonly yes --client-output-buffer-limit replica 256mb 64mb 60"
    with running(program, flags) as primary, running(program) as replica:
        replica.follow(primary)
        primary.ask("SET", "big", b"x" * 300 * 2**20)
        wait_until(lambda: replica.ask("EXISTS", "big") == "1")
        return {"A 300 MiB SET with an AOF: peak memory (MiB)": primary.peak_bytes() / 2**20,
                "A 300 MiB SET: peak memory of its replica (MiB)": replica.peak_bytes() / 2**20}


def growth(program: str) -> Figures:
    """Too slow on most peers to repeat, so it runs only when it is named."""
    figures = {}
    for millions in 1, 2, 5, 10:
        count = millions * 1_000_000
        with running(program, "--slowlog-log-slower-than 5000 --slowlog-max-len 100000") as server:
            empty, idle = server.resident_bytes(), server.cpu_seconds()
            server.pipe(keys(count))
            figures[f"{millions}M keys: resident bytes a key"] = (server.resident_bytes() - empty) / count
            figures[f"{millions}M keys: CPU per key stored (µs)"] = 1e6 * (server.cpu_seconds() - idle) / count
            figures[f"{millions}M keys: commands that took over 5 ms"] = int(server.ask("SLOWLOG", "LEN"))
    return figures


USUAL = [mass_expiry, sparse_expiry, replicated_expiry, big_hash, requests, streams, files]
ALL = {trial.__name__: trial for trial in [*USUAL, big_value, growth]}
