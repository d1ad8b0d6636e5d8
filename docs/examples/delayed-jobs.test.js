// BullMQ. Run with: lapse up -- node --test delayed-jobs.test.js
const assert = require("node:assert");
const { afterEach, test } = require("node:test");
const { Queue, QueueEvents, Worker } = require("bullmq");
const { withLapse } = require("lapse-test");

const HOUR = 3600000;
/** @type {{close(): Promise<void>}[]} */
let opened = [];
afterEach(() => Promise.all(opened.map((each) => each.close())));

/** @param {string} url */
async function open(url) {
  const options = { connection: { url } };
  const queue = new Queue("sums", options).on("error", () => {});
  const events = new QueueEvents("sums", { ...options, lastEventId: "0" }).on("error", () => {});
  const worker = new Worker("sums", async ({ data }) => data.a + data.b, options).on("error", () => {});
  opened = [worker, events, queue];
  await worker.waitUntilReady();
  return { queue, events };
}

test("hazard: a failover loses a delayed job that was acknowledged", withLapse(async (lapse) => {
  const { queue } = await open(lapse.url);
  await lapse.partition("a");
  await queue.add("sum", { a: 1, b: 2 }, { delay: HOUR });
  await lapse.failover();
  assert.equal(await queue.getDelayedCount(), 0);
  const lost = (await lapse.verdict()).findings("lost-write");
  assert.ok(lost.some((finding) => finding.key === "bull:sums:delayed"));
}));

test("delayed jobs that reached a replica run after a failover, and not early", withLapse(async (lapse) => {
  const { queue, events } = await open(lapse.url);
  const first = await queue.add("sum", { a: 1, b: 2 });
  assert.equal(await first.waitUntilFinished(events), 3);
  const soon = await queue.add("sum", { a: 3, b: 4 }, { delay: 1500 });
  const later = await queue.add("sum", { a: 5, b: 6 }, { delay: HOUR });
  await lapse.sync("b");
  await lapse.failover({ to: "b" });

  assert.equal(await soon.waitUntilFinished(events), 7);
  assert.ok(Date.now() >= soon.timestamp + 1500);
  assert.equal(await later.getState(), "delayed");
  await later.promote();
  assert.equal(await later.waitUntilFinished(events), 11);
  assert.equal(await queue.getCompletedCount(), 3);
}));
