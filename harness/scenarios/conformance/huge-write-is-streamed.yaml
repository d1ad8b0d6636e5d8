about: A write many times the size of the backlog reaches a slow replica with every byte in its place.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-backlog-size: 1mb}
steps:
  - link: {from: a, to: b, rate: 20mb}
  - {at: a, send: [EVAL, "redis.call('set',KEYS[1],string.rep('1234567',2000000))", 1, huge]}
  - sync: [b]
  - {at: b, send: [EVAL, "return redis.call('get',KEYS[1]) == string.rep('1234567',2000000)", 1, huge], expect: 1}
  - {at: a, info: sync_full, expect: 1}
