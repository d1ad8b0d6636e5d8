about: A primary restarts before the Sentinels notice. Without persistence it comes back empty, and empties its replica.
nodes:
  a: {}
  b: {replicaof: a}
sentinels: 3
config: {save: "", repl-diskless-sync-delay: 0, sentinel-down-after-milliseconds: 10000}
variants:
  no-persistence: {}
  aof: {appendonly: yes}
steps:
  - {at: a, send: SET session v EX 3600, expect: OK}
  - sync: [b]
  - kill: a
  - start: a
  - sync: [b]
  - say: There was no failover.
    at: b
    info: role
    expect: slave
  - {at: b, send: GET session, expect: null, only: no-persistence}
  - {at: b, send: GET session, expect: v, only: aof}
