"""Steady load on a library. Run with: lapse up --forbid all -- python3 load.py lock|queue SECONDS"""

import contextlib
import math
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import redis
from rq import Queue, Retry

URL = os.environ["LAPSE_URL"]


def hold_locks(end: float) -> None:
    """Some leases are extended, and some run out before their release."""
    client = redis.Redis.from_url(URL)
    while time.monotonic() < end:
        with contextlib.suppress(redis.RedisError):
            with client.lock(f"invoice:{random.randrange(3)}", timeout=0.3, blocking_timeout=1) as lock:
                if random.random() < 0.5:
                    lock.extend(0.3)
                time.sleep(random.uniform(0, 0.4))
        time.sleep(0.01)


def contend_for_locks(end: float) -> None:
    with ThreadPoolExecutor() as pool:
        list(pool.map(hold_locks, [end] * 4))


def run_jobs(end: float) -> None:
    """Some jobs fail and are tried again, and results expire."""
    queue = Queue(connection=redis.Redis.from_url(URL))
    worker = [sys.executable, "-m", "rq.cli", "worker", "--with-scheduler", "--logging_level", "CRITICAL"]
    workers = [subprocess.Popen(worker, env={**os.environ, "RQ_REDIS_URL": URL}) for _ in range(2)]
    while time.monotonic() < end:
        with contextlib.suppress(redis.RedisError):
            queue.enqueue(math.sqrt, random.randrange(-1, 9), result_ttl=5, failure_ttl=20, retry=Retry(1, 2))
        time.sleep(random.uniform(0, 1))
    for process in workers:
        process.terminate()
        process.wait()


if __name__ == "__main__":
    {"lock": contend_for_locks, "queue": run_jobs}[sys.argv[1]](time.monotonic() + float(sys.argv[2]))
