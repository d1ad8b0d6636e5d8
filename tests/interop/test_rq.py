"""RQ, which keeps results in streams, against the cluster in the environment. clients_test.c runs it."""

import os
import subprocess

import redis
from rq import Queue, SimpleWorker


def test_jobs_and_results_outlive_the_primary() -> None:
    connection = redis.Redis.from_url(os.environ["LAPSE_URL"])
    queue = Queue(connection=connection)
    done = queue.enqueue("operator.add", 1, 2)
    SimpleWorker([queue], connection=connection).work(burst=True)
    waiting = queue.enqueue("operator.add", 3, 4)

    subprocess.run(["lapse", "sync", "b"], check=True)
    subprocess.run(["lapse", "failover"], check=True)
    SimpleWorker([queue], connection=connection).work(burst=True)

    assert [job.latest_result().return_value for job in (done, waiting)] == [3, 7]
