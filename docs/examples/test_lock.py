"""Run with: lapse up -- pytest docs/examples"""

import os
import subprocess

import redis


def lapse(*words: str) -> None:
    subprocess.run(["lapse", *words], check=True)


def node(name: str) -> redis.Redis:
    return redis.Redis.from_url(os.environ[f"LAPSE_NODE_{name.upper()}"])


def test_a_session_ends_after_an_hour() -> None:
    node("a").set("session", "alice", ex=3600)
    lapse("clock", "a", "+61m")
    assert node("a").get("session") is None
    lapse("clock", "a", "+0s")


def test_a_failover_can_give_a_lock_two_holders() -> None:
    lapse("partition", "a", "b")
    assert node("a").lock("job", timeout=30).acquire(blocking=False)
    lapse("kill", "a")
    lapse("promote", "b")
    assert node("b").lock("job", timeout=30).acquire(blocking=False)
