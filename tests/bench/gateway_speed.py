"""Measures what recording costs an application, beside a direct connection to the same node."""

import csv
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from server import BUILD

ROUNDS = 5


def benchmark(port: int, clients: int, requests: int) -> tuple[float, float]:
    """Requests a second, and their median latency in ms, of SET and GET together."""
    output = subprocess.check_output(
        ["redis-benchmark", "-p", str(port), "-t", "set,get", "-r", "10000", "--csv", "--precision", "4",
         "-c", str(clients), "-n", str(requests)], text=True)
    rows = list(csv.DictReader(output.splitlines()))
    return (statistics.harmonic_mean([float(row["rps"]) for row in rows]),
            statistics.mean(float(row["p50_latency_ms"]) for row in rows))


class Cluster:
    def __init__(self, folder: str, options: list[str]) -> None:
        self.folder = folder
        self.lapse("up", "--no-auth", "--out", "out", *options)
        variables = json.loads(self.lapse("env", "--json"))
        self.recorded = urlsplit(variables["LAPSE_URL"]).port or 0
        config = Path(variables["LAPSE_DIR_A"], "redis.conf").read_text().splitlines()
        self.direct = next(int(line.split()[1].strip('"')) for line in config if line.startswith("port "))

    def lapse(self, *words: str) -> str:
        return subprocess.run([BUILD / "lapse", *words], cwd=self.folder, stdout=subprocess.PIPE, text=True).stdout

    def compare(self, clients: int, requests: int, figure: int) -> tuple[float, float]:
        """The medians of that figure, recorded and direct, over rounds that take turns."""
        rounds = []
        for _ in range(ROUNDS):
            recorded = benchmark(self.recorded, clients, requests)[figure]
            self.lapse("verdict")
            self.lapse("reset")
            rounds.append((recorded, benchmark(self.direct, clients, requests)[figure]))
            self.lapse("reset")
        return statistics.median(pair[0] for pair in rounds), statistics.median(pair[1] for pair in rounds)

    def time_reset(self) -> float:
        self.lapse("failover")
        start = time.perf_counter()
        self.lapse("reset")
        return time.perf_counter() - start


def main(options: list[str]) -> None:
    with TemporaryDirectory() as folder:
        cluster = Cluster(folder, ["--replicas", "0", *options])
        try:
            recorded, direct = cluster.compare(50, 50_000, 0)
            print(f"| Record 50 clients | {recorded / direct:.2f} of the direct {direct:,.0f} requests a second |")
            recorded, direct = cluster.compare(1, 10_000, 1)
            print(f"| Record one client | {recorded / direct:.2f} times the direct median of {direct * 1000:.0f} us |")
        finally:
            cluster.lapse("down")
        cluster = Cluster(folder, options)
        try:
            times = [cluster.time_reset() * 1000 for _ in range(20)]
            print(f"| Reset three nodes | {statistics.median(times):.0f} ms, and {max(times):.0f} ms at most |")
        finally:
            cluster.lapse("down")


if __name__ == "__main__":
    main(sys.argv[1:])
