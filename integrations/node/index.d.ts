export interface Finding {
  verdict: string;
  sentence: string;
  key: string | null;
  size_us: number;
}

export interface Verdict {
  /** As `lapse verdict` prints it. */
  text: string;
  status: "pass" | "fail" | "inconclusive";
  /** The contents of result.json. */
  result: any;
  /** What a check such as "double-lock" found, the worst first. */
  findings(check: string): Finding[];
}

export interface LinkFaults {
  delay?: string;
  rate?: string;
  cutAfter?: string;
  stall?: boolean;
  reset?: boolean;
}

/** Each promise settles once its command has taken effect. A node is "a", "b" and so on. */
export interface Lapse {
  /** Always leads to the current primary. */
  url: string;
  nodeUrl(node: string): string;
  /** Runs any `lapse` command on this cluster, and gives its output. */
  run(command: string, ...words: string[]): Promise<string>;
  status(): Promise<any>;
  primary(): Promise<string>;

  failover(options?: { to?: string; planned?: boolean }): Promise<string>;
  /** Parts two nodes, or "clients" and a node, or one node from all the others. */
  partition(...parties: string[]): Promise<string>;
  heal(...parties: string[]): Promise<string>;
  /** Impairs one direction between two nodes, or between a node and "clients". */
  link(from: string, to: string, faults: LinkFaults): Promise<string>;
  /** The next commands on keys run on the primary, and lose their replies and connections. */
  loseReply(count?: number): Promise<string>;
  /** Sets the clock of a node, of "app" or of "all", as an offset from true time. */
  clock(owner: string, offset: string, options?: { drift?: string }): Promise<string>;
  sync(...nodes: string[]): Promise<string>;
  kill(node: string): Promise<string>;
  stop(node: string): Promise<string>;
  start(node: string): Promise<string>;
  pause(node: string): Promise<string>;
  resume(node: string): Promise<string>;
  promote(node: string): Promise<string>;
  follow(node: string, primary: string): Promise<string>;
  reset(): Promise<string>;

  /** Fails the test if one of these anomalies occurs, or with "all" if any does. */
  forbid(...checks: string[]): void;
  /** Says which keys are locks, where the checks guess wrong. */
  leases(...patterns: string[]): void;
  verdict(): Promise<Verdict>;
}

/**
 * Makes a test function that resets the cluster, runs `body`, and fails if the verdict does.
 * The cluster is that of `lapse up -- COMMAND`, or else one with the options in $LAPSE_UP.
 */
export function withLapse(body: (lapse: Lapse) => unknown): () => Promise<void>;
