about: The stream names the database again after each snapshot, and otherwise only when it changes.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-ping-replica-period: 1000}
steps:
  - {at: a, as: replica, client: first, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: first, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, client: first, hear: {contains: SNAPSHOT}}
  # A SELECT is 23 bytes, this SET is 27, and Valkey greets its first replica with a PING of 14.
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: master_repl_offset, expect: {any: [77, 91]}}
  - {at: a, as: replica, client: second, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: second, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, client: second, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: master_repl_offset, expect: {any: [127, 141]}}
