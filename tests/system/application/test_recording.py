"""What the history holds of a client's traffic. Runs under `lapse up`, with the pytest plugin."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
import redis

from pytest_lapse import Lapse, LapseError

Lines = list[dict[str, Any]]


def history(lapse: Lapse, folder: Path) -> Lines:
    lapse.run("verdict", "--out", str(folder), allowed=(0, 3))
    return [json.loads(line) for line in (folder / "history.jsonl").read_text().splitlines()]


def exchanges(lines: Lines) -> list[tuple[str, Any]]:
    """Each command but AUTH, with its reply, or "ended" or "unknown" if it has none."""
    return [(" ".join(line["command"]), line.get("reply", "ended" if "end" in line else "unknown"))
            for line in lines if "event" not in line and "command" in line and line["command"][0] != "AUTH"]


def events(lines: Lines, kind: str) -> Lines:
    return [line for line in lines if line.get("event") == kind]


def dial(url: str) -> socket.socket:
    parts = urlsplit(url)
    connection = socket.create_connection((parts.hostname, parts.port or 0), timeout=30)
    assert talk(connection, f"AUTH {parts.password}\r\n".encode(), b"\r\n") == b"+OK\r\n"
    return connection


def talk(connection: socket.socket, said: bytes, ending: bytes | None = None) -> bytes:
    """What comes back up to that ending, or until the connection closes."""
    if said:
        connection.sendall(said)
    heard = b""
    while (ending is None or not heard.endswith(ending)) and (more := connection.recv(1 << 20)):
        heard += more
    return heard


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_pipelines_transactions_and_scripts_are_paired(lapse: Lapse, tmp_path: Path) -> None:
    heard = talk(dial(lapse.url), b"SET k 1\r\n\r\n*2\r\n$3\r\nGET\r\n$1\r\nk\r\nMULTI\r\nINCR k\r\nEXEC\r\n"
                                  b"EVAL 'return 7' 0\r\nCLIENT SETNAME web\r\nLPOP k\r\nPING\r\n", b"PONG\r\n")
    assert heard.startswith(b"+OK\r\n$1\r\n1\r\n+OK\r\n+QUEUED\r\n*1\r\n:2\r\n:7\r\n+OK\r\n-WRONGTYPE")
    lines = history(lapse, tmp_path)
    assert exchanges(lines)[:6] == [("SET k 1", "OK"), ("GET k", "1"), ("MULTI", "OK"), ("INCR k", "QUEUED"),
                                    ("EXEC", [2]), ("EVAL return 7 0", 7)]
    names = {line["client"]: line["name"] for line in events(lines, "client")}
    assert {names[line["client"]] for line in lines if "connection" in line} == {"web"}
    assert os.environ["LAPSE_PASSWORD"] not in json.dumps(lines)


def test_a_process_is_one_client_and_hears_messages(lapse: Lapse, tmp_path: Path) -> None:
    old, new, waiter, sender = (dial(lapse.url) for _ in range(4))
    talk(old, b"SUBSCRIBE x y\r\n", b":2\r\n")
    talk(new, b"HELLO 3\r\nSUBSCRIBE y\r\n", b"y\r\n:1\r\n")
    waiter.sendall(b"BLPOP jobs 0\r\n")
    talk(sender, b"PUBLISH y hi\r\nRPUSH jobs j\r\n", b":1\r\n")
    for connection, ending in (old, b"hi\r\n"), (new, b"hi\r\n"), (waiter, b"j\r\n"):
        talk(connection, b"", ending)
    lines = history(lapse, tmp_path)
    assert [line["value"] for line in events(lines, "message")] == [["message", "y", "hi"]] * 2
    assert ("BLPOP jobs 0", ["jobs", "j"]) in exchanges(lines)
    [client] = events(lines, "client")
    assert client["name"].endswith(f"[{os.getpid()}]")


def test_odd_traffic_passes_unchanged(lapse: Lapse, tmp_path: Path) -> None:
    assert talk(dial(lapse.url), b"SET k 1\r\n*1\r\n$x\r\n").startswith(b"+OK\r\n-ERR Protocol error")
    half_closed = dial(lapse.url)
    half_closed.sendall(b"GET k\r\n")
    half_closed.shutdown(socket.SHUT_WR)
    assert talk(half_closed, b"") == b"$1\r\n1\r\n"
    said = b"CLIENT REPLY SKIP\r\nINCR k\r\nINCR k\r\n"
    assert talk(dial(lapse.url), said, b"\r\n") == b":3\r\n"
    lines = history(lapse, tmp_path)
    assert exchanges(lines)[0] == ("SET k 1", "OK")
    assert exchanges(lines)[-2:] == [("INCR k", "unknown"), ("INCR k", 3)]
    assert len(events(lines, "unrecorded")) == 1


def test_a_large_value_is_abridged(lapse: Lapse, tmp_path: Path) -> None:
    client, value = redis.Redis.from_url(lapse.url), os.urandom(3 << 20)
    client.set("k", "small")
    client.set("k", value)
    assert client.get("k") == value
    assert client.strlen("k") == len(value)
    assert exchanges(history(lapse, tmp_path))[1:] == [
        ("(abridged) SET k (3145728 bytes)", "OK"), ("GET k", "ended"), ("STRLEN k", len(value))]
    assert (tmp_path / "history.jsonl").stat().st_size < 1 << 20


def test_a_client_that_never_reads_holds_up_neither_others_nor_the_verdict(lapse: Lapse, tmp_path: Path) -> None:
    client, deaf = redis.Redis.from_url(lapse.url), dial(lapse.url)
    client.set("k", "v" * 1000)
    deaf.sendall(b"GET k\r\n" * 20000)
    assert client.get("k") == b"v" * 1000
    deaf.close()
    assert ("GET k", "v" * 1000) in exchanges(history(lapse, tmp_path))


@pytest.mark.parametrize("planned", [False, True])
def test_the_url_follows_a_failover_and_drops_its_connections(lapse: Lapse, planned: bool) -> None:
    before, replica = dial(lapse.url), dial(lapse.node_url("b"))
    lapse.failover("b", planned=planned)
    assert talk(before, b"") == b""
    assert talk(dial(lapse.url), b"SET k v\r\n", b"\r\n") == b"+OK\r\n"
    assert talk(replica, b"GET k\r\n", b"v\r\n") == b"$1\r\nv\r\n"
    assert lapse.primary() == "b"


def test_only_the_reply_to_a_command_that_ran_on_a_key_is_lost(lapse: Lapse, tmp_path: Path) -> None:
    lapse.lose_reply(2)
    assert talk(dial(lapse.url), b"PING\r\nINCR\r\nINCR n\r\n").startswith(b"+PONG\r\n-ERR wrong number")
    assert talk(dial(lapse.url), b"MULTI\r\nINCR n\r\nEXEC\r\n") == b"+OK\r\n+QUEUED\r\n"
    assert talk(dial(lapse.url), b"GET n\r\n", b"2\r\n") == b"$1\r\n2\r\n"
    lines = history(lapse, tmp_path)
    assert [command for command, reply in exchanges(lines) if reply == "ended"] == ["INCR n", "EXEC"]
    assert len(events(lines, "disconnect")) >= 2


def test_a_client_that_gave_up_never_heard_the_reply(lapse: Lapse, tmp_path: Path) -> None:
    client, replica = dial(lapse.url), redis.Redis.from_url(lapse.node_url("b"))
    lapse.link("a", "clients", stall=True)
    client.sendall(b"INCR n\r\n")
    until(lambda: replica.exists("n"))
    client.close()
    lapse.heal("a")
    assert ("INCR n", "ended") in exchanges(history(lapse, tmp_path))


def test_a_partition_holds_commands_and_a_reset_breaks_connections(lapse: Lapse) -> None:
    client, replica = dial(lapse.url), redis.Redis.from_url(lapse.node_url("b"))
    lapse.partition("clients", "a")
    client.sendall(b"SET k v\r\n")
    lapse.sync()
    assert replica.get("k") is None
    lapse.heal("clients")
    assert talk(client, b"", b"\r\n") == b"+OK\r\n"
    lapse.link("clients", "a", reset=True)
    with pytest.raises(ConnectionResetError):
        client.recv(1)
    with pytest.raises(LapseError, match="from a node to 'clients'"):
        lapse.run("link", "a", "b", "--lose-reply", "1")


def test_clocks_move_together_and_a_reset_undoes_everything(lapse: Lapse) -> None:
    client = redis.Redis.from_url(lapse.url)
    start, steady = time.time(), time.monotonic()
    client.set("session", "alice", ex=3600)
    client.config_set("maxmemory", "77777777")
    client.config_set("save", "")  # Or the step of the clock starts a save that collides with ours.
    lapse.clock("all", "+2h")
    child = subprocess.check_output([sys.executable, "-c", "import time; print(time.time())"])
    assert min(time.time(), float(child), client.time()[0] + 1) > start + 7200
    assert time.monotonic() < steady + 3600
    assert client.get("session") is None
    client.set("k", "v")
    client.save()
    lapse.failover()
    lapse.partition("clients")
    lapse.reset()
    assert max(time.time(), client.time()[0]) < start + 3600
    assert client.dbsize() == 0 and client.config_get("maxmemory") == {"maxmemory": "0"}
    assert [(node["role"], node["link_up"]) for node in lapse.status()["nodes"]] == [
        ("primary", None), ("replica", True)]
