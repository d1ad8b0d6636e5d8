// Steady load on a library. Run with: lapse up --forbid all -- node load.js lock|limiter SECONDS
const { setTimeout: sleep } = require("node:timers/promises");
const Redis = require("ioredis").default;
const Redlock = require("redlock").default;
const { RateLimiterRedis } = require("rate-limiter-flexible");

/** @param {number} limit */
const below = (limit) => Math.floor(Math.random() * limit);

/** @type {Record<string, (client: Redis) => Promise<unknown>>} */
const requests = {
  // Some leases are extended, and some run out before their release.
  async lock(client) {
    const first = await new Redlock([client], { retryDelay: 100 }).acquire([`invoice:${below(3)}`], 300);
    const lock = below(2) ? await first.extend(600) : first;
    await sleep(below(400));
    await lock.release();
  },
  limiter: (client) => new RateLimiterRedis({ storeClient: client, points: 5, duration: 1 }).consume(below(5)),
};

/**
 * @param {(client: Redis) => Promise<unknown>} request
 * @param {number} end
 */
async function repeat(request, end) {
  const client = new Redis(String(process.env.LAPSE_URL)).on("error", () => {});
  while (performance.now() < end) {
    await request(client).catch(() => {});
    await sleep(below(200));
  }
  client.disconnect();
}

for (let i = 0; i < 4; i++) {
  repeat(requests[process.argv[2]], Number(process.argv[3]) * 1000);
}
