about: The names that older tools and Sentinels use for replicas still work, in any case.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: b, send: config set slave-read-only no slave-serve-stale-data no slave-priority 7, expect: OK}
  - {at: b, send: CONFIG GET replica-read-only, expect: [replica-read-only, "no"]}
  - {at: b, send: CONFIG GET replica-serve-stale-data, expect: [replica-serve-stale-data, "no"]}
  - {at: b, info: slave_priority, expect: 7}
  - {at: a, send: CLIENT LIST TYPE Slave, expect: {contains: flags=S}}
  - {at: a, send: CLIENT KILL TYPE slave, expect: 1}
  - {at: a, info: sync_partial_ok, expect: 1, within: 10s}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, send: slaveof no one, expect: OK}
  - {at: b, info: role, expect: master}
forbid: all
