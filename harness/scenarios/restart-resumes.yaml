about: A primary that restarts from its RDB gives a partial sync, with the deletions of what expired meanwhile in its backlog.
nodes:
  a: {config: {save: 3600 1}}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v PX 1500, expect: OK}
  - sync: [b]
  - stop: a
  - sleep: 1.6s
  - start: a
  - sync: [b]
  - {at: a, info: sync_full, expect: 0}
  - {at: b, send: DBSIZE, expect: 0}
forbid: all
