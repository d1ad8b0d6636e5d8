"""Compares the `sampling` engine with real servers: the share of dead keys reaped over time."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from server import BUILD

KEYS = 30_000


def curve(dead_percent: int, effort: int, options: list[str]) -> str:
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
        output = subprocess.run([BUILD / "lapse", "run", "/dev/stdin", "--out", folder, *options], check=True,
                                input=json.dumps({"nodes": {"a": {}}, "config": config, "steps": steps}),
                                text=True, stdout=subprocess.PIPE).stdout
    return ", ".join(str(round(100 * int(n) / dead)) for n in re.findall(r"expired_keys +(\d+)", output))


def main() -> None:
    venues = [[], ["--sim"], *(["--server", peer] for peer in sys.argv[1:])]
    print("| Dead | Effort | lapse-server | simulated |" + "".join(f" {peer} |" for peer in sys.argv[1:]))
    print("|---|---|" + "---|" * len(venues))
    with ThreadPoolExecutor() as pool:
        for effort in 1, 10:
            for percent in 5, 20, 30, 50:
                curves = pool.map(curve, [percent] * len(venues), [effort] * len(venues), venues)
                print(f"| {percent}% | {effort} | " + " | ".join(curves) + " |")


if __name__ == "__main__":
    main()
