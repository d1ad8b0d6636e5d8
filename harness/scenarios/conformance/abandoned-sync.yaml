about: When a replica leaves in the middle of its snapshot, the next one still gets a whole one.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-diskless-sync: "yes", rdbcompression: "no"}
steps:
  - fill: {at: a, keys: 30, size: 100000, fixed: true}
  - {at: a, as: replica, client: gone, tell: REPLCONF capa eof}
  - {at: a, as: replica, client: gone, hear: OK}
  - {at: a, as: replica, client: gone, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: gone, hear: {contains: FULLRESYNC}}
  - {hang_up: a, as: replica, client: gone}
  - {at: a, send: FLUSHALL, expect: OK}
  - {at: a, send: SET session alice, expect: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: [SNAPSHOT, length, {contains: alice}]}
