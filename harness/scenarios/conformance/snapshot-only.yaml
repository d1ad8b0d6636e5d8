about: A client that asks for only the snapshot, as redis-cli --rdb does, is let go once it has that.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET early v, expect: OK}
  - {at: a, as: replica, tell: REPLCONF capa eof rdb-only 1}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: SYNC}
  - {at: a, as: replica, hear: [SNAPSHOT, marker, {contains: early}]}
  - {at: a, as: replica, hear: {error: CLOSED}}
  - {at: a, as: replica, client: old, tell: REPLCONF rdb-only 1}
  - {at: a, as: replica, client: old, hear: OK}
  - {at: a, as: replica, client: old, tell: SYNC}
  - {at: a, as: replica, client: old, hear: [SNAPSHOT, length, {contains: early}]}
  - {at: a, as: replica, client: old, hear: {error: CLOSED}}
  - {at: a, info: connected_slaves, expect: 0, within: 10s}
