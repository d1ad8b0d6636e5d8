about: A replica that cannot read an end marker gets a length, though one that can was waiting before it.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 2}
steps:
  - {at: a, as: replica, client: new, tell: REPLCONF capa eof}
  - {at: a, as: replica, client: new, hear: OK}
  - {at: a, as: replica, client: new, tell: 'PSYNC ? -1'}
  - {at: a, info: connected_slaves, expect: 1, within: 10s}
  - {at: a, as: replica, client: old, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: old, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, client: old, hear: [SNAPSHOT, length, {contains: ctime}]}
  - {at: a, as: replica, client: new, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, client: new, hear: {contains: SNAPSHOT}}
