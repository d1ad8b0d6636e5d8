// The redlock package. Run with: lapse up -- node --test lock.test.js
const assert = require("node:assert");
const { afterEach, test } = require("node:test");
const Redis = require("ioredis").default;
const Redlock = require("redlock").default;
const { withLapse } = require("lapse-test");

/** @type {Redis[]} */
const clients = [];
afterEach(() => clients.splice(0).forEach((client) => client.disconnect()));

/** @param {string[]} urls */
function connect(...urls) {
  const own = urls.map((url) => new Redis(url, { maxRetriesPerRequest: 1 }).on("error", () => {}));
  clients.push(...own);
  return new Redlock(own, { retryCount: 0 });
}

test("a healthy lock has one holder", withLapse(async (lapse) => {
  lapse.forbid("all");
  const alice = await (await connect(lapse.url).acquire(["invoice"], 10000)).extend(60000);
  await assert.rejects(connect(lapse.url).acquire(["invoice"], 10000));
  await alice.release();
  await connect(lapse.url).acquire(["invoice"], 10000);
}));

test("hazard: an extension is lost in a failover", withLapse(async (lapse) => {
  const alice = await connect(lapse.url).acquire(["invoice"], 10000);
  await lapse.sync();
  await lapse.partition("a");
  await alice.extend(60000);
  await lapse.failover();
  await lapse.clock("all", "+20s");
  assert.ok(alice.expiration - Date.now() < -9000, "this process's clock has moved too");
  await connect(lapse.url).acquire(["invoice"], 100000);

  // Alice was promised 60 seconds, and 20 have passed.
  const [finding] = (await lapse.verdict()).findings("double-lock");
  assert.ok(Math.abs(finding.size_us / 1e6 - 37) <= 3, finding.sentence);
}));

test("remedy: hold the lock on a majority of independent primaries", withLapse(async (lapse) => {
  lapse.forbid("double-lock");
  await lapse.promote("b");
  await lapse.promote("c");
  const urls = ["a", "b", "c"].map(lapse.nodeUrl);
  await (await connect(...urls).acquire(["invoice"], 10000)).extend(60000);
  await lapse.kill("a");
  await lapse.clock("all", "+20s");
  await assert.rejects(connect(...urls).acquire(["invoice"], 100000));
}));
