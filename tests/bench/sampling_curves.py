"""Compares the `sampling` engine with real servers: the share of dead keys reaped over time."""

import json
import re
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from server import BUILD

KEYS = 30_000
ROUNDS = 5


def curve(dead_percent: int, effort: int, seed: int, options: list[str]) -> list[int]:
    dead = KEYS * dead_percent // 100
    steps: list[object] = [
        {"at": "a", "send": "DEBUG SET-ACTIVE-EXPIRE 0"},
        {"fill": {"at": "a", "keys": KEYS - dead, "prefix": "long:", "ttl": "1d"}},
        {"fill": {"at": "a", "keys": dead, "prefix": "short:", "ttl": "1h"}},
        {"clock": {"a": "+2h"}},
        {"at": "a", "send": "DEBUG SET-ACTIVE-EXPIRE 1"},
        *[{"sleep": "1s"}, {"at": "a", "info": "expired_keys"}] * 3,
    ]
    config = {"expire-engine": "sampling", "active-expire-effort": effort}
    with TemporaryDirectory() as folder:
        command = [str(BUILD / "lapse"), "run", "/dev/stdin", "--seed", str(seed), "--out", folder, *options]
        output = subprocess.run(command, check=True,
                                input=json.dumps({"nodes": {"a": {}}, "config": config, "steps": steps}),
                                text=True, stdout=subprocess.PIPE).stdout
    return [round(100 * int(count) / dead) for count in re.findall(r"expired_keys +(\d+)", output)]


def moments(dead_percent: int, effort: int, options: list[str]) -> list[tuple[int, ...]]:
    """For each second, what every round had reaped by then."""
    with ThreadPoolExecutor(ROUNDS) as pool:
        return list(zip(*pool.map(lambda seed: curve(dead_percent, effort, seed, options), range(ROUNDS))))


def main() -> None:
    own_venues: list[list[str]] = [[], ["--sim"]]
    if len(sys.argv) < 2:
        sys.exit("Name the real servers, as in PEERS=/usr/bin/redis-server")
    print("| Dead | Effort | lapse-server | Simulated | Real servers |\n|---|---|---|---|---|")
    for effort in 1, 10:
        for percent in 5, 20, 30, 50:
            ours = (", ".join(str(statistics.median(shares)) for shares in moments(percent, effort, options))
                    for options in own_venues)
            peers = zip(*(moments(percent, effort, ["--server", peer]) for peer in sys.argv[1:]))
            spread = ", ".join(f"{min(map(min, shares))}–{max(map(max, shares))}" for shares in peers)
            print(f"| {percent}% | {effort} | {' | '.join(ours)} | {spread} |")


if __name__ == "__main__":
    main()
