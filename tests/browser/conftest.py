"""The browsers, and the reports that the tests read. Each report is made once, when first asked for."""

import json
import shlex
import subprocess
from functools import cache
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest

from browser import Browser, launch

SCENARIOS = Path(__file__).parent / "scenarios"
LONG_NAME = "a-client-with-a-name-that-is-far-too-long-for-any-lane"

# The exit status and the arguments of each command.
RUNS = {
    "lock": (0, "run lock-fast-clock --sim"),
    "forbidden": (1, "run lock-fast-clock --sim --forbid double-lock"),
    "life": (0, "run life.yaml --sim"),
    "hostile": (0, "run hostile.yaml --sim"),
    "busy": (0, "run workloads-through-failover --sim"),
    "variants": (0, "run night-batch --sim --scale 0.02"),
    "several": (1, "run lock-fast-clock sparse-expiry life.yaml --sim --scale 0.01 --forbid double-lock"),
    "servers": (1, "run engine.yaml plain.yaml --server lapse-server --server {folder}/redis-server"),
    "search": (1, "explore --plant replica-shows-expired --seeds 1..20 --jobs 1"),
    "wrong": (1, "check {folder}/wrong.jsonl"),
    "million": (0, "check {folder}/million.jsonl"),
}


def operation(number: int, client: str, command: list[str], reply: Any) -> str:
    return json.dumps({"client": client, "node": "a", "command": command, "reply": reply,
                       "start": 100 * number, "end": 100 * number + 50})


def wrong_reads() -> Iterator[str]:
    """On each of 25 keys, a read of a long value that differs from the written one in the middle."""
    for key in range(25):
        yield operation(3 * key, "writer", ["SET", f"k{key}", "x" * 70 + "written" + "x" * 70], "OK")
        yield operation(3 * key + 1, LONG_NAME, ["GET", f"k{key}"], "x" * 70 + "garbled" + "x" * 70)
    yield operation(80, "writer", ["FROBNICATE", "z"], "OK")


def million_operations() -> Iterator[str]:
    """Written out by hand, which is several times as fast as json.dumps."""
    for number in range(1_000_000):
        key, value = f'"user:{number // 2 % 5000}"', f'"value {number // 2}"'
        exchange = f'["GET", {key}], "reply": {value}' if number % 2 else f'["SET", {key}, {value}], "reply": "OK"'
        yield (f'{{"client": {number % 20}, "node": "a", "command": {exchange}, '
               f'"start": {100 * number}, "end": {100 * number + 50}}}')


@pytest.fixture(scope="session")
def report(tmp_path_factory: pytest.TempPathFactory) -> Callable[[str], Path]:
    folder = tmp_path_factory.mktemp("reports")
    # Debian's redis-check-rdb is the server itself, under another name.
    (folder / "redis-server").symlink_to("/usr/bin/redis-check-rdb")
    histories = {"wrong": wrong_reads, "million": million_operations}

    @cache
    def make(name: str) -> Path:
        if name in histories:
            (folder / f"{name}.jsonl").write_text("\n".join(['{"lapse_history": 1}', *histories[name]()]))
        status, arguments = RUNS[name]
        words = [word.format(folder=folder) for word in shlex.split(arguments)]
        done = subprocess.run(["lapse", *words, "--out", str(folder / name)], cwd=SCENARIOS, text=True,
                              capture_output=True)
        assert done.returncode == status, done.stdout + done.stderr
        return folder / name / "report.html"

    return make


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser_name(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="session")
def light_browser(browser_name: str) -> Iterator[Browser]:
    with launch(browser_name) as launched:
        yield launched


@pytest.fixture
def browser(light_browser: Browser) -> Iterator[Browser]:
    light_browser.errors.clear()
    yield light_browser
    assert light_browser.errors == []
