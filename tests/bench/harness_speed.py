"""Measures the harness: the checker on long histories, the simulator, and Redis on virtual time."""

import json
import os
import random
import resource
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from server import BUILD


def lapse(*words: object) -> tuple[float, float]:
    """Returns its seconds, and its peak memory in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen([BUILD / "lapse", *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"lapse {words} ended with wait status {status}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def write_history(path: Path, operations: int, keys: int, clients: int) -> Path:
    """A sound one, in which each operation overlaps those of nearly every other client."""
    draw = random.Random(1)
    values: dict[str, str] = {}
    with path.open("w") as file:
        print('{"lapse_history": 1}', file=file)
        for number in range(operations):
            key, moment = f"k{draw.randrange(keys)}", 10 * (number + clients)
            command, reply = ["GET", key], values.get(key)
            if draw.random() < 0.5:
                values[key] = f"v{number}"
                command, reply = ["SET", key, values[key]], "OK"
            reach = 5 * clients - 1
            print(json.dumps({"client": number % clients, "node": "a", "command": command, "reply": reply,
                              "start": moment - draw.randrange(reach), "end": moment + draw.randrange(reach)}),
                  file=file)
    return path


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_search_on_redis(folder: Path) -> str:
    """Counts the processor time of Lapse and of every server that it starts."""
    program = shutil.which("redis-check-rdb")
    if program is None:
        raise RuntimeError("Debian's redis-tools is not installed")
    server, out = folder / "redis-server", folder / "redis"
    server.symlink_to(program)  # It is the server under another name.
    before = cpu_seconds_of_children()
    subprocess.run([BUILD / "lapse", "explore", "--server", server, "--seeds", "1..20", "--jobs", "1",
                    "--keep-going", "--no-shrink", "--out", out], stdout=subprocess.DEVNULL)
    used = cpu_seconds_of_children() - before
    search = json.loads((out / "explore.json").read_text())
    return (f"{search['seeds'] / used:.1f} seeds a second, "
            f"{search['duration_ms'] / 1000 / used:.0f} times real time")


def write_growth(path: Path, operations: int, is_hash: bool) -> Path:
    """One client adds to one key, and slides its TTL after each element."""
    with path.open("w") as file:
        print('{"lapse_history": 1, "epoch_us": 1700000000000000}', file=file)
        for number in range(operations):
            length = number // 2 + 1
            add = (["HSET", "k", f"f{length}", "v"], 1) if is_hash else (["RPUSH", "k", f"e{length}"], length)
            command, reply = (["PEXPIRE", "k", "60000"], 1) if number % 2 else add
            print(json.dumps({"client": 0, "node": "a", "command": command, "reply": reply,
                              "start": 100 * number, "end": 100 * number + 50}), file=file)
    return path


def main() -> None:
    print("| Work | Result |\n|---|---|")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for operations, keys, clients in (300_000, 1000, 10), (1_000_000, 1000, 10), (5000, 1, 50):
            seconds, mebibytes = lapse("check", write_history(folder / "h", operations, keys, clients))
            print(f"| Check {operations:,} operations (keys: {keys:,}, clients: {clients}) "
                  f"| {seconds:.2f} s, {mebibytes:.0f} MiB |")
        for kind in "hash", "list":
            for operations in 10_000, 100_000:
                seconds, mebibytes = lapse("check", write_growth(folder / "h", operations, kind == "hash"))
                print(f"| Check {operations:,} operations on a growing {kind} whose TTL slides "
                      f"| {seconds:.2f} s, {mebibytes:.0f} MiB |")
        seconds, _ = lapse("explore", "--seeds", "1..500", "--jobs", 1, "--out", folder)
        print(f"| Explore on one core | {500 / seconds:.0f} seeds a second |")
        print(f"| Explore Debian's Redis on one core | {measure_search_on_redis(folder)} |")
        seconds, _ = lapse("run", "day-long-ttl", "--sim", "--out", folder)
        print(f"| Simulate 24 hours on three nodes | {seconds:.2f} s |")


if __name__ == "__main__":
    main()
