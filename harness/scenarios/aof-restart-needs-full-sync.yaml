about: An AOF holds no replication offset, so a replica that restarts from one needs a full sync.
nodes:
  a: {}
  b: {replicaof: a, config: {appendonly: yes}}
steps:
  - {at: a, send: SET k v, expect: OK}
  - sync: [b]
  - {at: b, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - stop: b
  - start: b
  - sync: [b]
  - {at: a, info: sync_full, expect: 2}
forbid: all
