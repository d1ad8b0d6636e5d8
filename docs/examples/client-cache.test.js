// The client-side cache of node-redis. Run with: lapse up -- node --test client-cache.test.js
const assert = require("node:assert");
const { once } = require("node:events");
const { afterEach, test } = require("node:test");
const { BasicClientSideCache, createClient } = require("redis");
const { withLapse } = require("lapse-test");

/** @type {{destroy(): void}} */
let opened;
afterEach(() => opened.destroy());

/** @param {string} url */
async function open(url) {
  const cache = new BasicClientSideCache();
  const client = createClient({ url, RESP: 3, clientSideCache: cache }).on("error", () => {});
  opened = await client.connect();
  return { client, cache };
}

test("hazard: a copy outlives its deadline while the client is cut off", withLapse(async (lapse) => {
  const { client } = await open(lapse.url);
  await client.set("price", "10", { EX: 60 });
  await client.get("price");
  await lapse.partition("clients", "a");
  await lapse.clock("a", "+1h");
  assert.equal(await client.get("price"), "10");
}));

// There is no full remedy: the cache does not know the deadline. Its option `ttl` only bounds a copy's age.

test("a failover empties the cache, and the new primary invalidates at the deadline", withLapse(async (lapse) => {
  const { client, cache } = await open(lapse.url);
  await client.set("price", "10", { EX: 60 });
  assert.deepEqual([await client.get("price"), await client.get("price")], ["10", "10"]);
  assert.equal(cache.stats().hitCount, 1);

  await lapse.sync("b");
  const reconnected = new Promise((resolve) => client.once("ready", resolve));
  await lapse.failover({ to: "b" });
  await reconnected;
  assert.equal(cache.size(), 0);
  assert.equal(await client.get("price"), "10");
  assert.equal(cache.size(), 1);

  const invalidated = once(cache, "invalidate");
  await lapse.clock("b", "+1h");
  await invalidated;
  assert.equal(await client.get("price"), null);
}));
