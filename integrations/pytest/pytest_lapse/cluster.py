"""A running cluster, through the `lapse` command."""

import json
import os
import subprocess
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class LapseError(Exception):
    """A `lapse` command failed."""


@dataclass(frozen=True, repr=False)
class Verdict:
    text: str
    """As `lapse verdict` prints it."""
    result: dict[str, Any]
    """The contents of result.json."""

    @property
    def status(self) -> str:
        """One of "pass", "fail" and "inconclusive"."""
        return str(self.result["status"])

    def findings(self, check: str) -> list[dict[str, Any]]:
        """What a check such as "double-lock" found, the worst first."""
        return list(self.result["checks"][check]["findings"])

    def __repr__(self) -> str:
        return self.text


class Lapse:
    """Each method returns once it has taken effect. A node is "a", "b" and so on."""

    def __init__(self, cluster: str, folder: Path) -> None:
        self._cluster = cluster
        self._folder = folder
        self._rules: list[str] = []
        self.variables: dict[str, str] = json.loads(self.run("env", "--json"))
        """As `lapse env` gives them."""
        self.url = self.variables["LAPSE_URL"]
        """Always leads to the current primary."""

    def run(self, command: str, *words: str, allowed: tuple[int, ...] = (0,)) -> str:
        """Runs any `lapse` command on this cluster, and returns its output."""
        done = subprocess.run(["lapse", command, "--cluster", self._cluster, *words],
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode not in allowed:
            raise LapseError(done.stderr.strip())
        return done.stdout

    def node_url(self, node: str) -> str:
        return self.variables["LAPSE_NODE_" + node.upper().replace("-", "_")]

    def status(self) -> dict[str, Any]:
        return dict(json.loads(self.run("status", "--json")))

    def primary(self) -> str:
        return str(self.status()["primary"])

    def failover(self, *node: str, planned: bool = False) -> None:
        self.run("failover", *node, *(["--planned"] if planned else []))

    def partition(self, *parties: str) -> None:
        """Parts two nodes, or "clients" and a node, or one node from all the others."""
        self.run("partition", *parties)

    def heal(self, *parties: str) -> None:
        self.run("heal", *parties)

    def link(self, source: str, target: str, *, delay: str | None = None, rate: str | None = None,
             cut_after: str | None = None, stall: bool = False, reset: bool = False) -> None:
        """Impairs one direction between two nodes, or between a node and "clients"."""
        amounts = {"delay": delay, "rate": rate, "cut-after": cut_after}
        self.run("link", source, target, *(f"--{name}={value}" for name, value in amounts.items() if value),
                 *(["--stall"] if stall else []), *(["--reset"] if reset else []))

    def lose_reply(self, count: int = 1) -> None:
        """The next commands on keys run on the primary, and lose their replies and connections."""
        self.run("link", self.primary(), "clients", f"--lose-reply={count}")

    def clock(self, owner: str, offset: str, *, drift: str | None = None) -> None:
        """Sets the clock of a node, of "app" or of "all", as an offset from true time."""
        said = self.run("clock", owner, offset, *([f"--drift={drift}"] if drift else []))
        if owner in ("app", "all") and "LAPSE_CLOCK" not in os.environ:
            said = "the clock cannot be moved for this process; run it as: lapse up -- pytest"
        if "cannot be moved" in said:
            if owner == "app":
                raise LapseError(said.strip())
            warnings.warn(said.strip())

    def sync(self, *nodes: str) -> None:
        self.run("sync", *nodes)

    def kill(self, node: str) -> None:
        self.run("kill", node)

    def stop(self, node: str) -> None:
        self.run("stop", node)

    def start(self, node: str) -> None:
        self.run("start", node)

    def pause(self, node: str) -> None:
        self.run("pause", node)

    def resume(self, node: str) -> None:
        self.run("resume", node)

    def promote(self, node: str) -> None:
        self.run("promote", node)

    def follow(self, node: str, primary: str) -> None:
        self.run("follow", node, primary)

    def reset(self) -> None:
        self.run("reset")

    def forbid(self, *checks: str) -> None:
        """Fails the test if one of these anomalies occurs, or with "all" if any does."""
        self._rules += [f"--forbid={check}" for check in checks]

    def leases(self, *patterns: str) -> None:
        """Says which keys are locks, where the checks guess wrong."""
        self._rules += [f"--leases={pattern}" for pattern in patterns]

    def verdict(self) -> Verdict:
        text = self.run("verdict", "--out", str(self._folder), *self._rules, allowed=(0, 1, 3))
        return Verdict(text, json.loads((self._folder / "result.json").read_text(encoding="utf-8")))
