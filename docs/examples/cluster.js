// ioredis in a Cluster. Run with: lapse up --shards 3 --server redis-server -- node cluster.js
const assert = require("node:assert");
const { afterEach, test } = require("node:test");
const { Cluster } = require("ioredis");
const { withLapse } = require("lapse-test");

/** @type {Cluster[]} */
const clients = [];
afterEach(() => clients.splice(0).forEach((client) => client.disconnect()));

/** @param {string[]} urls */
function connect(...urls) {
  const redisOptions = { password: process.env.LAPSE_PASSWORD };
  const client = new Cluster(urls, { redisOptions, maxRedirections: 100 });
  clients.push(client);
  return client.on("error", () => {});
}

// The slot of {b} begins on a, whose replica is d.
test("a lease follows its slot, and outlasts a primary", withLapse(async (lapse) => {
  lapse.forbid("all");
  const client = connect(lapse.url);
  assert.equal(await client.set("{b}:lease", "ann", "EX", 600, "NX"), "OK");
  await lapse.run("move-slot", "{b}", "b", "--no-finish");
  assert.equal(await client.set("{b}:note", "asked"), "OK");
  await lapse.run("move-slot", "{b}", "b");
  await lapse.sync();
  await lapse.failover({ to: "e" });
  assert.equal(await client.set("{b}:lease", "bob", "EX", 600, "NX"), null);
  assert.equal(await client.get("{b}:note"), "asked");
  assert.ok((await client.ttl("{b}:lease")) > 500);
  assert.deepEqual((await lapse.verdict()).result.unjudged, {});
}));

test("hazard: a lease is lost with its shard's primary", withLapse(async (lapse) => {
  const urls = ["a", "b", "c"].map(lapse.nodeUrl);
  await lapse.partition("a", "d");
  assert.equal(await connect(...urls).set("{b}:lease", "ann", "EX", 600, "NX"), "OK");
  await lapse.failover();
  assert.equal(await connect(...urls).set("{b}:lease", "bob", "EX", 600, "NX"), "OK");

  const [finding] = (await lapse.verdict()).findings("double-lock");
  assert.match(finding.sentence, /d was promoted/);
}));
