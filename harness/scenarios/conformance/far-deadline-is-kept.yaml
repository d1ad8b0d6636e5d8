about: The latest possible deadline reaches a replica and outlives a restart unchanged.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {save: 3600 100}
steps:
  - {at: a, send: SET k v PXAT 9223372036854775807, expect: OK}
  - sleep: 1s
  - sync: [b]
  - {at: b, send: PEXPIRETIME k, expect: 9223372036854775807}
  - stop: a
  - start: a
  - {at: a, send: PEXPIRETIME k, expect: 9223372036854775807}
forbid: all
