"use strict";
const { execFile, spawn } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");

/**
 * @param {string[]} words
 * @param {number[]} allowed exit statuses besides 0
 * @returns {Promise<string>}
 */
function lapse(words, allowed = []) {
  return new Promise((resolve, reject) => {
    execFile("lapse", words, (error, output, complaint) => {
      if (error && !allowed.includes(Number(error.code))) {
        reject(new Error(complaint.trim() || error.message));
      } else {
        resolve(output);
      }
    });
  });
}

/**
 * The cluster lasts while `cat` has input, so it ends with this process however that ends.
 * @returns {Promise<string>}
 */
function startCluster() {
  const script = `out=$(mktemp -d) && lapse up $LAPSE_UP --out "$out" -- sh -c 'echo "$LAPSE_CLUSTER"; exec cat'`;
  const child = spawn("sh", ["-c", `${script}; rm -rf "$out"`]);
  return new Promise((resolve, reject) => {
    let complaint = "";
    child.stderr.on("data", (text) => (complaint += text));
    child.on("error", reject).on("close", () => reject(new Error(complaint.trim())));
    child.stdout.once("data", (line) => {
      for (const handle of [child, child.stdin, child.stdout, child.stderr]) {
        /** @type {any} */ (handle).unref();
      }
      resolve(String(line).trim());
    });
  });
}

/**
 * @param {Record<string, string | boolean | undefined>} options
 * @returns {string[]}
 */
function flags(options) {
  return Object.entries(options)
    .filter(([, value]) => value)
    .map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`));
}

/**
 * @param {string} cluster
 * @param {Record<string, string>} variables
 * @param {string} folder for the verdict's files
 * @returns {import(".").Lapse}
 */
function connect(cluster, variables, folder) {
  /** @type {(command: string, ...words: string[]) => Promise<string>} */
  const run = (command, ...words) => lapse([command, "--cluster", cluster, ...words]);
  const status = async () => JSON.parse(await run("status", "--json"));
  const primary = async () => (await status()).primary;
  /** @type {string[]} */
  const rules = [];
  return {
    url: variables.LAPSE_URL,
    nodeUrl: (node) => variables[`LAPSE_NODE_${node.toUpperCase().replace(/-/g, "_")}`],
    run,
    status,
    primary,
    failover: ({ to, planned } = {}) => run("failover", ...(to ? [to] : []), ...flags({ planned })),
    partition: (...parties) => run("partition", ...parties),
    heal: (...parties) => run("heal", ...parties),
    link: (from, to, { cutAfter, ...faults }) => run("link", from, to, ...flags({ ...faults, "cut-after": cutAfter })),
    loseReply: async (count = 1) => run("link", await primary(), "clients", `--lose-reply=${count}`),
    async clock(owner, offset, options = {}) {
      let said = await run("clock", owner, offset, ...flags(options));
      if (["app", "all"].includes(owner) && !process.env.LAPSE_CLOCK) {
        said = "the clock cannot be moved for this process; run it as: lapse up -- npm test";
      }
      if (said.includes("cannot be moved")) {
        if (owner === "app") {
          throw new Error(said.trim());
        }
        console.warn(said.trim());
      }
      return said;
    },
    sync: (...nodes) => run("sync", ...nodes),
    kill: (node) => run("kill", node),
    stop: (node) => run("stop", node),
    start: (node) => run("start", node),
    pause: (node) => run("pause", node),
    resume: (node) => run("resume", node),
    promote: (node) => run("promote", node),
    follow: (node, upstream) => run("follow", node, upstream),
    reset: () => run("reset"),
    forbid: (...checks) => void rules.push(...checks.map((check) => `--forbid=${check}`)),
    leases: (...patterns) => void rules.push(...patterns.map((pattern) => `--leases=${pattern}`)),
    async verdict() {
      const text = await lapse(["verdict", "--cluster", cluster, "--out", folder, ...rules], [1, 3]);
      const result = JSON.parse(fs.readFileSync(path.join(folder, "result.json"), "utf8"));
      return { text, result, status: result.status, findings: (check) => result.checks[check].findings };
    },
  };
}

/**
 * Test files run side by side, and would reset a shared cluster under one another. The lock lasts
 * while `cat` has input, so it too ends with this process.
 * @param {string} folder
 * @returns {Promise<() => void>} what ends the turn
 */
function takeTurn(folder) {
  const child = spawn("flock", [folder, "sh", "-c", "echo; exec cat"], { stdio: ["pipe", "pipe", "inherit"] });
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", () => reject(new Error(`cannot lock ${folder}`)));
    child.stdout.once("data", () => resolve(() => child.stdin.end()));
  });
}

/**
 * @param {import(".").Lapse} cluster
 * @param {string} folder of the verdict's files, which stay if the test fails
 * @param {(lapse: import(".").Lapse) => unknown} body
 */
async function runTest(cluster, folder, body) {
  await cluster.reset();
  try {
    await body(cluster);
  } catch (cause) {
    const verdict = await cluster.verdict().then(({ text }) => text, String);
    throw new Error(`${cause}\n\n${verdict}`, { cause });
  }
  const { status, text, result } = await cluster.verdict();
  const hadNothingToJudge = status === "inconclusive" && result.verdict !== "inconclusive";
  if (hadNothingToJudge && result.forbid.length === 0) {
    console.warn(text);
  } else if (status !== "pass") {
    throw new Error(text);
  }
  fs.rmSync(folder, { recursive: true });
}

/** @type {Promise<string> | undefined} */
let ownCluster;

/** @type {import(".").withLapse} */
exports.withLapse = (body) => async () => {
  const name = process.env.LAPSE_CLUSTER || (await (ownCluster = ownCluster || startCluster()));
  const variables = JSON.parse(await lapse(["env", "--cluster", name, "--json"]));
  const endTurn = await takeTurn(path.dirname(variables.LAPSE_DIR_A));
  try {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lapse-verdict-"));
    await runTest(connect(name, variables, folder), folder, body);
  } finally {
    endTurn();
  }
};
