about: By default a replica is read-only, nothing is evicted, and a failed save stops writes.
nodes:
  a: {}
steps:
  - {at: a, send: CONFIG GET replica-read-only, expect: [replica-read-only, "yes"]}
  - {at: a, send: CONFIG GET replica-serve-stale-data, expect: [replica-serve-stale-data, "yes"]}
  - {at: a, send: CONFIG GET maxmemory-policy, expect: [maxmemory-policy, noeviction]}
  - {at: a, send: CONFIG GET stop-writes-on-bgsave-error, expect: [stop-writes-on-bgsave-error, "yes"]}
  - {at: a, send: CONFIG GET appendfsync, expect: [appendfsync, everysec]}
  - {at: a, send: CONFIG GET rdbchecksum, expect: [rdbchecksum, "yes"]}
forbid: all
