about: XDELEX with DELREF clears the pending entry of a stream entry that was already deleted. The replica must clear it too.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: XADD jobs 1-1 n 1, expect: 1-1}
  - {at: a, send: XGROUP CREATE jobs crew 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP crew ann STREAMS jobs >}
  - {at: a, send: XDEL jobs 1-1, expect: 1}
  - {at: a, send: XDELEX jobs DELREF IDS 1 1-1, expect: [-1]}
  - sync: [b]
  - {at: a, send: XPENDING jobs crew - + 9, expect: []}
  - {at: b, send: XPENDING jobs crew - + 9, expect: []}
forbid: all
