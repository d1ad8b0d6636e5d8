about: A conditional deletion goes on the stream as a plain one, which an older replica knows.
needs: ifeq
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: DELEX k IFEQ v, expect: 1}
  - {at: a, as: replica, hear: {any: [[DEL, k], [UNLINK, k]]}}
