// Steady load on a library. Run with: lapse up --forbid all -- node load.js lock|limiter|queue|cache SECONDS
const { setTimeout: sleep } = require("node:timers/promises");
const { Queue, Worker } = require("bullmq");
const Redis = require("ioredis").default;
const { RateLimiterRedis } = require("rate-limiter-flexible");
const { createClient } = require("redis");
const Redlock = require("redlock").default;

const url = String(process.env.LAPSE_URL);
const ignore = () => {};

/** @param {number} limit */
const below = (limit) => Math.floor(Math.random() * limit);

/** @typedef {{request(): Promise<unknown>, close(): unknown}} User */

/** @type {Record<string, () => User>} */
const users = {
  // Some leases are extended, and some run out before their release.
  lock() {
    const client = new Redis(url).on("error", ignore);
    const redlock = new Redlock([client], { retryDelay: 100 });
    return {
      async request() {
        const first = await redlock.acquire([`invoice:${below(3)}`], 300);
        const lock = below(2) ? await first.extend(600) : first;
        await sleep(below(400));
        await lock.release();
      },
      close: () => client.disconnect(),
    };
  },

  limiter() {
    const client = new Redis(url).on("error", ignore);
    const limiter = new RateLimiterRedis({ storeClient: client, points: 5, duration: 1 });
    return { request: () => limiter.consume(below(5)), close: () => client.disconnect() };
  },

  // Some jobs are delayed, and some fail and are tried again.
  queue() {
    const defaultJobOptions = { attempts: 2, backoff: 200, removeOnComplete: 20, removeOnFail: 20 };
    const queue = new Queue("sizes", { connection: { url }, defaultJobOptions }).on("error", ignore);
    const worker = new Worker("sizes", async ({ data }) => new Array(data).length, { connection: { url } });
    worker.on("error", ignore);
    return {
      request: () => queue.add("size", below(10) - 1, { delay: below(2) * 500 }).then(() => sleep(500)),
      close: () => Promise.all([worker.close(), queue.close()]),
    };
  },

  cache() {
    const client = createClient({ url, RESP: 3, clientSideCache: {} }).on("error", ignore);
    const connected = client.connect();
    return {
      async request() {
        await connected;
        const key = `price:${below(5)}`;
        return (await client.get(key)) ?? client.set(key, below(100), { PX: 700 });
      },
      close: () => client.destroy(),
    };
  },
};

/**
 * @param {User} user
 * @param {number} end
 */
async function repeat(user, end) {
  while (performance.now() < end) {
    await user.request().catch(ignore);
    await sleep(below(200));
  }
  await user.close();
}

for (let i = 0; i < 4; i++) {
  repeat(users[process.argv[2]](), Number(process.argv[3]) * 1000);
}
