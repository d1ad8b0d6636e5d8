// The Node helper under Jest, with a cluster of its own. The first test is meant to fail.
const { execFileSync } = require("child_process");
const { withLapse } = require("../../../integrations/node");

test("a forbidden anomaly fails", withLapse(async (lapse) => {
  lapse.forbid("double-lock");
  await lapse.partition("a");
  for (const holder of ["alice", "bob"]) {
    execFileSync("redis-cli", ["--no-auth-warning", "-u", lapse.url, "set", "k", holder, "nx", "ex", "30"]);
    await lapse.failover();
  }
}), 60000);

test("the next one starts afresh", withLapse(async (lapse) => {
  expect(await lapse.primary()).toBe("a");
  await expect(lapse.clock("app", "+1h")).rejects.toThrow("lapse up --");
}), 60000);
