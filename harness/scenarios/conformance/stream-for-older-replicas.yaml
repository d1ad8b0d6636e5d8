about: What lapse-server streams and dumps is in the oldest form that says the same, so that Redis 6.2 can follow.
needs: lapse-server
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-stream-counters: "no"}
steps:
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XADD log 2-1 f v, expect: 2-1}
  - {at: a, send: XDEL log 1-1, expect: 1}
  - {at: a, send: XGROUP CREATE log crew 0, expect: OK}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: DUMP k, expect: {escaped: '\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f'}}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: [SNAPSHOT, length, {contains: REDIS0009}]}
  - {at: a, send: SET k w IFEQ v GET, expect: v}
  - {at: a, as: replica, hear: [SET, k, w]}
  - {at: a, send: SET free v NX, expect: OK}
  - {at: a, as: replica, hear: [SET, free, v]}
  - {at: a, send: DELIFEQ k w, expect: 1}
  - {at: a, as: replica, hear: [DEL, k]}
  - {at: a, send: RESTORE k 0 "\x00\x01v\x0c\x00Z\x7e\xfar\xe3\x12\x14\x87", expect: OK}
  - {at: a, as: replica, hear: {contains: {escaped: '\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f'}}}
  - {at: a, send: XREADGROUP GROUP crew ann STREAMS log >}
  - {at: a, as: replica, hear: [XGROUP, SETID, log, crew, 2-1], skip: true}
