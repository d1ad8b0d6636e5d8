// rate-limiter-flexible on ioredis. Run with: lapse up -- node --test rate-limiter.test.js
const assert = require("node:assert");
const { afterEach, test } = require("node:test");
const Redis = require("ioredis").default;
const { RateLimiterRedis } = require("rate-limiter-flexible");
const { withLapse } = require("lapse-test");

/** @type {Redis} */
let client;
afterEach(() => client.disconnect());

/**
 * @param {string} url
 * @param {import("ioredis").RedisOptions} options
 */
function connect(url, options) {
  client = new Redis(url, options).on("error", () => {});
  return new RateLimiterRedis({ storeClient: client, points: 3, duration: 60 });
}

test("hazard: after a lost reply, one request counts twice", withLapse(async (lapse) => {
  const limiter = connect(lapse.url, {});
  await limiter.consume("alice");
  await lapse.loseReply();
  assert.equal((await limiter.consume("alice")).consumedPoints, 3);
}));

test("remedy: let the request fail instead of sending it again", withLapse(async (lapse) => {
  lapse.forbid("all");
  const limiter = connect(lapse.url, { maxRetriesPerRequest: 0 });
  await limiter.consume("alice");
  await lapse.loseReply();
  await assert.rejects(limiter.consume("alice"), /max retries/);
  assert.equal(await client.get("rlflx:alice"), "2");
}));
