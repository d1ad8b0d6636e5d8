// ioredis behind Sentinels. Run with: lapse up --sentinels 3 -- node sentinel.js
const assert = require("node:assert");
const { afterEach, test } = require("node:test");
const Redis = require("ioredis").default;
const { withLapse } = require("lapse-test");

const { LAPSE_SENTINELS = "", LAPSE_SERVICE: name, LAPSE_PASSWORD: password } = process.env;

/** @type {Redis[]} */
const clients = [];
afterEach(() => clients.splice(0).forEach((client) => client.disconnect()));

function connect() {
  const sentinels = LAPSE_SENTINELS.split(",").map((address) => {
    const [host, port] = address.split(":");
    return { host, port: Number(port) };
  });
  const client = new Redis({ sentinels, name, password, sentinelPassword: password, maxRetriesPerRequest: null });
  clients.push(client);
  return client.on("error", () => {});
}

test("a lease that was replicated outlasts its primary", withLapse(async (lapse) => {
  lapse.forbid("double-lock", "lost-write");
  const client = connect();
  assert.equal(await client.set("lease", "ann", "EX", 600, "NX"), "OK");
  await lapse.sync();
  await lapse.failover();
  assert.equal(await client.set("lease", "bob", "EX", 600, "NX"), null);
  assert.ok((await client.ttl("lease")) > 500);
  assert.deepEqual((await lapse.verdict()).result.unjudged, {});
}));

test("hazard: a lease is granted again after an election", withLapse(async (lapse) => {
  await lapse.partition("a", "b,c");
  assert.equal(await connect().set("lease", "ann", "EX", 600, "NX"), "OK");
  await lapse.failover();
  assert.equal(await connect().set("lease", "bob", "EX", 600, "NX"), "OK");

  const [finding] = (await lapse.verdict()).findings("double-lock");
  assert.match(finding.sentence, /s\d promoted [bc]/);
}));
