"""redis-py against the cluster in the environment. clients_test.c runs it."""

import os

import pytest
import redis


@pytest.fixture
def primary() -> "redis.Redis[str]":
    return redis.Redis.from_url(os.environ["LAPSE_PRIMARY"], decode_responses=True)


def test_lock(primary: "redis.Redis[str]") -> None:
    with primary.lock("lock", timeout=100) as lock:
        assert not primary.lock("lock").acquire(blocking=False)
        assert lock.extend(100)
        assert primary.ttl("lock") > 100
    assert not primary.exists("lock")


def test_pipelines(primary: "redis.Redis[str]") -> None:
    assert primary.pipeline().set("n", 1).incr("n").execute() == [True, 2]
    with primary.pipeline() as pipeline, pytest.raises(redis.WatchError):
        pipeline.watch("n")
        primary.incr("n")
        pipeline.multi()
        pipeline.execute()


def test_expiry_is_published(primary: "redis.Redis[str]") -> None:
    primary.config_set("notify-keyspace-events", "Ex")
    messages = primary.pubsub()
    messages.subscribe("__keyevent@0__:expired")
    assert (messages.get_message(timeout=60) or {})["type"] == "subscribe"
    primary.set("brief", "v", px=1)
    assert (messages.get_message(timeout=60) or {})["data"] == "brief"


def test_replies_that_it_parses(primary: "redis.Redis[str]") -> None:
    assert primary.info()["connected_slaves"] == 1
    assert any(client["flags"] == "S" for client in primary.client_list())
