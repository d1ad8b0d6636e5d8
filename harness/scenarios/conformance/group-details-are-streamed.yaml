about: A consumer that only a read with NOACK has made, and the LASTID, IDLE and RETRYCOUNT of a claim, reach a replica.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XGROUP CREATE log team 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP team ann NOACK STREAMS log >}
  - sync: [b]
  - {at: b, send: XINFO CONSUMERS log team, expect: [{contains: ann}]}
  - {at: a, send: XCLAIM log team ann 0 1-1 FORCE IDLE 500000 RETRYCOUNT 7 JUSTID, expect: [1-1]}
  - {at: a, send: XCLAIM log team ann 0 5-5 LASTID 9-9, expect: []}
  - sync: [b]
  - {at: b, send: XPENDING log team - + 10, expect: [[1-1, ann, {min: 499000, max: 600000}, 7]]}
  - {at: b, send: XINFO GROUPS log, expect: [{contains: 9-9}]}
forbid: all
