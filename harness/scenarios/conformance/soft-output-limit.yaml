about: A replica is dropped once it has been over its soft output limit for the given seconds, and no sooner.
needs: simulator
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-backlog-size: 16kb, client-output-buffer-limit: replica 0 100kb 5}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - fill: {at: a, keys: 30, size: 100000, fixed: true}
  - sleep: 3s
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: connected_slaves, expect: 1}
  - {at: a, send: CLIENT LIST TYPE replica, expect: {not: {contains: ' omem=0 '}}}
  - sleep: 4s
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: connected_slaves, expect: 0, within: 2s}
