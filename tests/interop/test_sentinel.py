"""redis-py's Sentinel client, through a split brain. sentinel_test.c runs it."""

import json
import os
import subprocess
import time

from redis.sentinel import Sentinel


def lapse(*arguments: str) -> str:
    return subprocess.run(["lapse", *arguments], check=True, capture_output=True, text=True).stdout


def sentinel_at(address: str) -> Sentinel:
    host, port = address.split(":")
    password = os.environ["LAPSE_PASSWORD"]
    return Sentinel([(host, int(port))], sentinel_kwargs={"password": password}, password=password)


def test_each_side_grants_the_lease() -> None:
    service = os.environ["LAPSE_SERVICE"]
    minority, majority, _ = map(sentinel_at, os.environ["LAPSE_SENTINELS"].split(","))
    first = minority.discover_master(service)
    assert os.environ["LAPSE_NODE_A"].endswith(f":{first[1]}")

    lapse("partition", "a,s1", "b,s2,s3")
    assert minority.master_for(service).set("lease", "ann", nx=True, ex=600)
    deadline = time.monotonic() + 60
    # The leader gives the new address before it lists it, and redis-py reads the list.
    while majority.sentinels[0].sentinel_masters()[service]["port"] == first[1]:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    status = json.loads(lapse("status", "--json"))
    assert status["primary"] == "b"
    assert [each["name"] for each in status["sentinels"]] == ["s1", "s2", "s3"]
    assert majority.master_for(service).set("lease", "bob", nx=True, ex=600)
