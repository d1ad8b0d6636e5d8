about: RANDOMKEY finds the only live key among thousands that have expired, and a replica does not answer that there is none.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: 'SET key:live v', expect: OK}
  - fill: {at: a, keys: 3000, size: 1, prefix: "key:", ttl: 1s, fixed: true}
  - sync: b
  - sleep: 1500ms
  - {at: b, send: RANDOMKEY, expect: {contains: "key:"}}
  - {at: b, send: RANDOMKEY, expect: {contains: "key:"}}
  - {at: a, send: RANDOMKEY, expect: "key:live"}
forbid: all
