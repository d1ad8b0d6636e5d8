"""Keeps a primary busy and fails unless memory stays flat, descriptors return and replicas agree."""

import argparse
import asyncio
import itertools
import os
import random
import resource
import statistics
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress

from server import BUILD, VALUE, Server, encode, running, wait_until

CLIENTS = 1000
SLOW_READERS = 20
KEPT_KEYS = 1000
GROWTH_ALLOWED = 1.1
FLAGS = "--enable-debug-command yes --client-output-buffer-limit pubsub 256kb 0 0"
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
draw = random.Random(1).randrange


@asynccontextmanager
async def connection(server: Server) -> AsyncIterator[Streams]:
    """Hangs up without reading what is left, as a client that dies does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        with suppress(ConnectionError):
            yield reader, writer
    finally:
        writer.transport.abort()


async def write_keys_that_expire(primary: Server) -> None:
    while True:
        async with connection(primary) as (reader, writer):
            for _ in range(draw(1, 300)):
                number, ttl = draw(1_000_000), draw(100, 10_000)
                writer.write(encode("SET", f"key:{number}", VALUE, "PX", ttl)
                             + encode("HSETEX", f"hash:{number % 1000}", "PX", ttl, "FIELDS", 1, number, VALUE)
                             + encode("SET", f"kept:{number % KEPT_KEYS}", number)
                             + encode("PUBLISH", "news", VALUE * 8))
                for _ in range(4):
                    reply = await reader.readline()
                    if not reply.startswith((b"+", b":")):
                        raise RuntimeError(f"a write was answered with {reply!r}")
                await asyncio.sleep(draw(500) / 1000)


async def read_slowly(primary: Server, request: bytes) -> None:
    while True:
        async with connection(primary) as (reader, writer):
            writer.write(request)
            for _ in range(draw(50, 200)):
                await reader.read(4096)
                await asyncio.sleep(0.1)


async def disturb(primary: Server, replicas: list[Server]) -> None:
    for replica in itertools.cycle(replicas):
        replica.stop()
        await asyncio.sleep(2)
        replica.start()
        replica.ask("REPLICAOF", "127.0.0.1", primary.port)
        await asyncio.sleep(2)
        primary.ask("CLIENT", "KILL", "TYPE", "replica")
        await asyncio.sleep(2)


async def load(primary: Server, replicas: list[Server], seconds: int) -> list[int]:
    """Returns the primary's resident bytes at each second."""
    primary.ask("SET", "big", VALUE * 4096)
    jobs = [write_keys_that_expire(primary) for _ in range(CLIENTS)] + [disturb(primary, replicas)]
    for request in encode("SUBSCRIBE", "news"), encode("GET", "big") * 64:
        jobs += [read_slowly(primary, request) for _ in range(SLOW_READERS // 2)]
    sizes = []
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        for _ in range(seconds):
            await asyncio.sleep(1)
            sizes.append(primary.resident_bytes())
        for task in tasks:
            task.cancel()
    return sizes


def descriptors(server: Server) -> int:
    return len(os.listdir(f"/proc/{server.process.pid}/fd"))


def settle(primary: Server, replicas: list[Server]) -> None:
    for replica in replicas:
        if replica.process.poll() is not None:
            replica.start()
        replica.follow(primary)
    wait_until(lambda: primary.info("connected_clients") == "1", 60)
    wait_until(lambda: primary.key_count(polls=False) <= KEPT_KEYS + 1, 60)
    primary.ask("SET", "big", "")  # WAIT waits for the caller's own last write.
    primary.ask("WAIT", len(replicas), 60_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    seconds = parser.parse_args().seconds
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with ExitStack() as servers:
        primary, *replicas = (servers.enter_context(running(str(BUILD / "lapse-server"), FLAGS)) for _ in range(4))
        settle(primary, replicas)
        files_before = descriptors(primary)
        sizes = asyncio.run(load(primary, replicas, seconds))
        settle(primary, replicas)
        files_after = descriptors(primary)
        digests = {server.ask("DEBUG", "DIGEST") for server in (primary, *replicas)}
        for field in "total_commands_processed", "expired_keys", "sync_full", "sync_partial_ok":
            print(f"{field}: {primary.info(field)}")

    # The first quarter is the warm-up.
    early = statistics.median(sizes[seconds // 4:seconds // 2])
    late = statistics.median(sizes[seconds * 3 // 4:])
    print(f"resident MiB: {early / 2**20:.1f} in the second quarter, {late / 2**20:.1f} in the last")
    print(f"descriptors: {files_before} before, {files_after} after")
    print(f"different data sets among the four nodes: {len(digests)}")
    sys.exit(late > early * GROWTH_ALLOWED or files_after != files_before or len(digests) != 1)


if __name__ == "__main__":
    main()
