about: A message that XIDMPRECORD has noted is not added again after a failover, and the largest IDMP settings reload.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: XADD log 4102444800000-1 f v, expect: 4102444800000-1}
  - {at: a, send: XIDMPRECORD log producer message 4102444800000-1, expect: OK}
  - {at: a, send: XADD spare * f v}
  - {at: a, send: XCFGSET spare IDMP-DURATION 86400 IDMP-MAXSIZE 10000, expect: OK}
  - {at: a, send: DEBUG RELOAD, expect: OK}
  - sync: [b]
  - promote: b
  - {at: b, send: XADD log IDMP producer message * f v, expect: 4102444800000-1}
forbid: all
