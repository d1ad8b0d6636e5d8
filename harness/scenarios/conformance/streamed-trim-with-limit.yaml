about: A replica applies a rough trim as Redis streams it, which is as an exact one that keeps its LIMIT.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, tell: [XADD log 1-1 f v, XADD log 1-2 f v, XADD log MAXLEN = 2 LIMIT 100 1-3 f v, XTRIM log MINID = 1-3 LIMIT 100]}
  - {at: b, send: XRANGE log - +, expect: [[1-3, [f, v]]], within: 10s}
