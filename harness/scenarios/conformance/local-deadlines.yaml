about: A writable replica deletes at once on a past deadline, and reaps its own keys and fields after a restart.
needs: lapse-server
nodes:
  a: {}
  b: {replicaof: a}
config: {replica-read-only: "no"}
steps:
  - {at: b, send: SET gone v, expect: OK}
  - {at: b, send: EXPIRE gone 0, expect: 1}
  - {at: b, send: HSET hash f 1 g 2, expect: 2}
  - {at: b, send: HEXPIRE hash 0 FIELDS 1 g, expect: [2]}
  - {at: b, info: expired_keys, expect: 0}
  - {at: b, send: HPEXPIRE hash 3000 FIELDS 1 f, expect: [1]}
  - {at: a, send: HSET shared lasting v, expect: 1}
  - sync: [b]
  - {at: b, send: HSETEX shared PX 200 FIELDS 1 own v, expect: 1}
  - {at: a, send: HSET shared later v, expect: 1}
  - {at: b, info: expired_subkeys, expect: 1, within: 2s}
  - {at: a, send: DEL shared, expect: 1}
  - sync: [b]
  - {at: b, send: SET string v PX 3000, expect: OK}
  - {at: b, info: slave_expires_tracked_keys, expect: 2}
  - stop: b
  - start: b
  - {at: b, send: DBSIZE, expect: 0, within: 10s}
  - {at: b, info: slave_expires_tracked_keys, expect: 0}
  - {at: a, info: sync_full, expect: 1}
  - {at: b, send: SET swapped v PX 200, expect: OK}
  - {at: a, send: SWAPDB 0 1, expect: OK}
  - sync: [b]
  - {at: b, info: db1, expect: null, within: 10s}
  - {at: b, send: HSETEX brief EX 1000 FIELDS 1 f v, expect: 1}
  - {at: b, send: PEXPIRE brief 200, expect: 1}
  - {at: b, send: DBSIZE, expect: 0, within: 10s}
  - {at: b, send: HSET brief f v, expect: 1}
  - {at: b, send: EXPIRE brief 1000, expect: 1}
  - {at: b, send: HPEXPIRE brief 200 FIELDS 1 f, expect: [1]}
  - {at: b, send: DBSIZE, expect: 0, within: 10s}
forbid: all
