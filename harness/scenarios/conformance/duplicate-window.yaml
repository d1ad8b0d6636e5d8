about: A stream knows a duplicate only within the window that XCFGSET gave it, and a promoted replica has the same window.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XCFGSET log IDMP-DURATION 2 IDMP-MAXSIZE 2, expect: OK}
  - {at: a, send: XCFGSET log IDMP-DURATION 0, expect: {error: ERR}}
  - sync: [b]
  - {at: b, send: DEBUG RELOAD, expect: OK}
  - promote: b
  - {at: b, send: XADD log IDMPAUTO producer * f one}
  - {at: b, send: XADD log IDMPAUTO producer * f two}
  - {at: b, send: XADD log IDMPAUTO producer * f two}
  - {at: b, send: XLEN log, expect: 3}
  - {at: b, send: XADD log IDMPAUTO producer * f three}
  - {at: b, send: XADD log IDMPAUTO producer * f one}
  - {at: b, send: XLEN log, expect: 5}
  - sleep: 4s
  - {at: b, send: XADD log IDMPAUTO producer * f one}
  - {at: b, send: XLEN log, expect: 6}
forbid: all
