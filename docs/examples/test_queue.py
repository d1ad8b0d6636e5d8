"""RQ's job queue. Run with: lapse up --server redis-server -- pytest test_queue.py"""

import math
from datetime import timedelta

import redis
from rq import Queue, SimpleWorker
from rq.scheduler import RQScheduler

from pytest_lapse import Lapse


def work_off(queue: Queue) -> None:
    SimpleWorker([queue], connection=queue.connection).work(burst=True)


def test_hazard_an_acknowledged_job_is_lost_in_a_failover(lapse: Lapse) -> None:
    queue = Queue(connection=redis.Redis.from_url(lapse.url))
    lapse.partition("a")
    queue.enqueue(math.sqrt, 4, job_id="invoice-17")
    lapse.failover()
    work_off(queue)
    assert queue.fetch_job("invoice-17") is None
    assert any("invoice-17" in finding["sentence"] for finding in lapse.verdict().findings("lost-write"))


def test_remedy_enqueue_again_unless_the_replicas_have_the_job(lapse: Lapse) -> None:
    """A job may then run twice, so it must be safe to repeat."""
    queue = Queue(connection=redis.Redis.from_url(lapse.url))
    lapse.partition("a")
    queue.enqueue(math.sqrt, 4, job_id="invoice-17")
    assert queue.connection.wait(1, 100) == 0
    lapse.failover()
    job = queue.enqueue(math.sqrt, 4, job_id="invoice-17")
    assert queue.connection.wait(1, 10_000) == 1
    lapse.failover()
    work_off(queue)
    assert job.get_status() == "finished"


def test_a_delayed_job_runs_when_its_time_has_come(lapse: Lapse) -> None:
    lapse.forbid("all")
    queue = Queue(connection=redis.Redis.from_url(lapse.url))
    job = queue.enqueue_in(timedelta(hours=1), math.sqrt, 4)
    lapse.clock("all", "+61m")
    scheduler = RQScheduler([queue], connection=queue.connection)
    scheduler.acquire_locks()
    scheduler.enqueue_scheduled_jobs()
    work_off(queue)
    assert job.get_status() == "finished"
