about: A snapshot ends with a marker only under repl-diskless-sync, and only for a replica that says it can read one.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, client: old, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: old, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, client: old, hear: [SNAPSHOT, length, {contains: ""}]}
  - {at: a, as: replica, client: new, tell: REPLCONF capa unheard-of capa eof capa psync2}
  - {at: a, as: replica, client: new, hear: OK}
  - {at: a, as: replica, client: new, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: new, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, client: new, hear: [SNAPSHOT, marker, {contains: ""}]}
  - {at: a, send: CONFIG SET repl-diskless-sync no, expect: OK}
  - {at: a, as: replica, client: later, tell: REPLCONF capa eof}
  - {at: a, as: replica, client: later, hear: OK}
  # Valkey sends its file only to a replica that claims to read its version.
  - {at: a, as: replica, client: later, tell: REPLCONF version 99.0.0}
  - {at: a, as: replica, client: later, hear: {any: [OK, {error: ERR}]}}
  - {at: a, as: replica, client: later, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: later, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, client: later, hear: [SNAPSHOT, length, {contains: ""}]}
