about: A group's reader that waits keeps its COUNT and NOACK, and is told when its group is destroyed or its stream expires.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: XGROUP CREATE log team $ MKSTREAM, expect: OK}
  - {at: a, client: reader, send: XREADGROUP GROUP team ann COUNT 1 NOACK BLOCK 0 STREAMS log >, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 10s}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: XADD log 1-1 f v, expect: QUEUED}
  - {at: a, send: XADD log 1-2 f v, expect: QUEUED}
  - {at: a, send: EXEC, expect: [1-1, 1-2]}
  - {at: a, client: reader, receive: [[log, [[1-1, [f, v]]]]]}
  - {at: a, send: XPENDING log team - + 10, expect: []}
  - {at: a, send: XGROUP SETID log team $, expect: OK}
  - {at: a, client: reader, send: XREADGROUP GROUP team ann BLOCK 0 STREAMS log >, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 10s}
  - {at: a, send: XGROUP DESTROY log team, expect: 1}
  - {at: a, client: reader, receive: {error: NOGROUP}}
  - {at: a, send: XGROUP CREATE log team $, expect: OK}
  - {at: a, client: reader, send: XREADGROUP GROUP team ann BLOCK 0 STREAMS log >, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 10s}
  - {at: a, send: PEXPIRE log 10, expect: 1}
  - {at: a, client: reader, receive: {any: [{error: NOGROUP}, {error: UNBLOCKED}]}}
forbid: all
