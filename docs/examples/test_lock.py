"""redis-py's Lock. Run with: lapse up -- pytest test_lock.py"""

import pytest
import redis

from pytest_lapse import Lapse


def test_a_healthy_lock_has_one_holder(lapse: Lapse) -> None:
    lapse.forbid("all")
    client = redis.Redis.from_url(lapse.url)
    with client.lock("invoice", timeout=10) as alice:
        alice.extend(50)
        assert not client.lock("invoice").acquire(blocking=False)
    assert client.lock("invoice", timeout=10).acquire(blocking=False)


def test_hazard_an_extension_is_lost_in_a_failover(lapse: Lapse) -> None:
    client = redis.Redis.from_url(lapse.url)
    alice = client.lock("invoice", timeout=10)
    alice.acquire()
    lapse.sync()
    lapse.partition("a")
    alice.extend(50)
    lapse.failover()
    lapse.clock("all", "+20s")
    assert client.lock("invoice", timeout=100).acquire(blocking=False)

    # Alice was promised 60 seconds, and 20 have passed.
    [finding] = lapse.verdict().findings("double-lock")
    assert finding["size_us"] / 1e6 == pytest.approx(37, abs=3)


def test_remedy_count_on_an_extension_only_once_the_replicas_have_it(lapse: Lapse) -> None:
    """WAIT cannot keep the extension from being lost, but it tells Alice to stop at her first deadline."""
    client = redis.Redis.from_url(lapse.url)
    alice = client.lock("invoice", timeout=10)
    alice.acquire()
    alice.extend(50)
    assert client.wait(2, 10_000) == 2
    lapse.partition("a")
    alice.extend(60)
    assert client.wait(2, 100) == 0
    lapse.failover()
    lapse.clock("all", "+20s")
    assert not redis.Redis.from_url(lapse.url).lock("invoice").acquire(blocking=False)
    lapse.forbid("double-lock")


def test_a_session_ends_after_an_hour(lapse: Lapse) -> None:
    lapse.forbid("all")
    client = redis.Redis.from_url(lapse.url)
    client.set("session", "alice", ex=3600)
    lapse.clock("all", "+61m")
    assert client.get("session") is None
