about: After a restart, a stream whose window is full still forgets its oldest message first.
nodes:
  a: {}
config: {save: 3600 100}
steps:
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XCFGSET log IDMP-DURATION 1000 IDMP-MAXSIZE 2, expect: OK}
  - {at: a, send: 'XADD log IDMP producer 9 * f v'}
  - {at: a, send: 'XADD log IDMP producer 10 * f v'}
  - stop: a
  - start: a
  - {at: a, send: 'XADD log IDMP producer 11 * f v'}
  - {at: a, send: 'XADD log IDMP producer 10 * f v'}
  - {at: a, send: XLEN log, expect: 4}
  - {at: a, send: 'XADD log IDMP producer 9 * f v'}
  - {at: a, send: XLEN log, expect: 5}
forbid: all
