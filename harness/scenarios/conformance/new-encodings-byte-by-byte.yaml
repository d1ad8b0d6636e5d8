about: A replica loads the deadlines of fields and a stream's receipts from a snapshot that comes one byte at a time.
nodes:
  a: {}
  b: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: HSET hash f v g w, expect: 2}
  - {at: a, send: HEXPIREAT hash 4102444800 FIELDS 1 f, expect: [1]}
  - {at: a, send: XADD log 4102444800000-300 f v}
  - {at: a, send: XCFGSET log IDMP-DURATION 3000 IDMP-MAXSIZE 300, expect: OK}
  - {at: a, send: XADD log IDMP producer message * f v, expect: 4102444800000-301}
  - {at: a, send: XGROUP CREATE log team 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP team ann STREAMS log >}
  - {at: a, send: XNACK log team FATAL IDS 1 4102444800000-300, expect: 1}
  - link: {from: a, to: b, rate: 100}
  - follow: {b: a}
  - {at: b, info: master_link_status, expect: up, within: 30s}
  - heal: all
  - promote: b
  - {at: b, send: HEXPIRETIME hash FIELDS 2 f g, expect: [4102444800, -1]}
  - {at: b, send: XPENDING log team - + 1, expect: [[4102444800000-300, "", {min: -1}, 9223372036854775807]]}
  - {at: b, send: XADD log IDMP producer message * f v, expect: 4102444800000-301}
  - {at: a, info: sync_full, expect: 1}
forbid: all
