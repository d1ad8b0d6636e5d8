"""redis-py's Cluster client, through a slot's move and a failover. cluster_test.c runs it."""

import json
import os
import subprocess

from redis.cluster import RedisCluster


def lapse(*arguments: str, status: int = 0) -> str:
    result = subprocess.run(["lapse", *arguments], capture_output=True, text=True)
    assert result.returncode == status, result
    return result.stdout + result.stderr


def test_a_key_follows_its_slot() -> None:
    cluster: "RedisCluster[str]" = RedisCluster.from_url(os.environ["LAPSE_URL"], decode_responses=True)
    assert cluster.set("{b}:old", "ann", ex=600)
    lapse("move-slot", "{b}", "b", "--no-finish")
    assert cluster.set("{b}:new", "bob")
    lapse("move-slot", "{b}", "b")
    lapse("failover", "d", "--planned")
    assert cluster.get("{b}:new") == "bob"
    assert 500 < cluster.ttl("{b}:old") <= 600
    assert cluster.get("{b}:old") == "ann"

    nodes = {node["name"]: node for node in json.loads(lapse("status", "--json"))["nodes"]}
    assert (nodes["d"]["role"], nodes["d"]["shard"]) == ("primary", 2)
    assert nodes["a"]["slots"] == "0-3299, 3301-8191"
    a, b, d = (os.environ[f"LAPSE_NODE_{name}"] for name in "ABD")
    assert "in the shard with slots 3300, 8192-16383" in lapse("diff", d, b)
    assert "different shards" in lapse("diff", a, b, status=2)
