"""The `lapse` fixture: a cluster that is as new for each test, and judged after it."""

import fcntl
import os
import shlex
import subprocess
import time
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import pytest

from .cluster import Lapse, LapseError, Verdict

__all__ = ["Lapse", "LapseError", "Verdict"]

_CLUSTER = pytest.StashKey[Lapse]()


@pytest.fixture(scope="session")
def lapse_cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The cluster of `lapse up -- pytest`, or else one with the options in $LAPSE_UP."""
    if os.environ.get("LAPSE_CLUSTER"):
        yield os.environ["LAPSE_CLUSTER"]
        return
    # The cluster lasts while `cat` has input, so it ends with this process however that ends.
    command = ["lapse", "up", *shlex.split(os.environ.get("LAPSE_UP", "")),
               "--out", str(tmp_path_factory.mktemp("lapse-up")), "--", "sh", "-c", 'echo "$LAPSE_CLUSTER"; exec cat']
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as process:
        assert process.stdout is not None
        path = process.stdout.readline().strip()
        if not path:
            raise LapseError(process.communicate()[1].strip())
        yield path
        process.communicate()


@contextmanager
def _turn_at(cluster: Lapse) -> Iterator[None]:
    """The workers of pytest-xdist run side by side, and would reset a shared cluster under one another."""
    folder = os.open(os.path.dirname(cluster.variables["LAPSE_DIR_A"]), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        fcntl.flock(folder, fcntl.LOCK_UN)  # A process that the test forked may have it open too.
        os.close(folder)


@pytest.fixture
def lapse(lapse_cluster: str, request: pytest.FixtureRequest,
          tmp_path_factory: pytest.TempPathFactory) -> Iterator[Lapse]:
    cluster = Lapse(lapse_cluster, tmp_path_factory.mktemp("lapse"))
    with _turn_at(cluster):
        cluster.reset()
        clock = time.time() - time.monotonic()
        request.node.stash[_CLUSTER] = cluster
        yield cluster
        # Pytest reads this process's clock too, and so do the tests that have no cluster.
        if abs(time.time() - time.monotonic() - clock) > 0.01:
            cluster.reset()


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Runs after a test that has passed so far."""
    if _CLUSTER not in item.stash:
        return
    verdict = item.stash[_CLUSTER].verdict()
    del item.stash[_CLUSTER]
    had_nothing_to_judge = verdict.status == "inconclusive" and verdict.result["verdict"] != "inconclusive"
    if had_nothing_to_judge and not verdict.result["forbid"]:
        warnings.warn(verdict.text)
    elif verdict.status != "pass":
        pytest.fail(verdict.text, pytrace=False)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Adds the verdict to the message of a test that failed by itself."""
    report = (yield).get_result()
    if report.when == "call" and report.failed and _CLUSTER in item.stash and hasattr(report.longrepr, "addsection"):
        try:
            text = item.stash[_CLUSTER].verdict().text
        except LapseError as error:
            text = str(error)
        report.longrepr.addsection("lapse verdict", text)
