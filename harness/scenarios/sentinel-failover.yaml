about: Three Redis Sentinels promote the replica when the primary dies, and its keys keep their deadlines.
nodes:
  a: {}
  b: {replicaof: a}
sentinels: 3
steps:
  - {at: a, send: SET session v EX 3600, expect: OK}
  - sync: [b]
  - kill: a
  - {at: b, info: role, expect: master, within: 60s}
  - {at: b, send: TTL session, expect: {min: 3400, max: 3600}}
  - {at: b, send: SET after v, expect: OK}
forbid: [late-read, early-expiry, resurrection]
