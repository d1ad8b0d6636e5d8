about: A replica that is promoted with half a transaction received passes none of it on to its own replica.
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: b}
steps:
  - {at: a, send: SET before v, expect: OK}
  - sync: [b, c]
  - link: {from: b, to: a, stall: true}
  - link: {from: a, to: b, cut_after: 60}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: SET first v, expect: QUEUED}
  - {at: a, send: SET second v, expect: QUEUED}
  - {at: a, send: EXEC, expect: [OK, OK]}
  - {at: b, info: master_link_status, expect: down, within: 10s}
  - kill: a
  - promote: b
  - {at: b, send: SET after v, expect: OK}
  - sync: [c]
  - {at: c, send: EXISTS first second, expect: 0}
  - {at: c, send: GET after, expect: v}
anomalies: [lost-write: first, lost-write: second]
forbid: [divergence, stuck]
