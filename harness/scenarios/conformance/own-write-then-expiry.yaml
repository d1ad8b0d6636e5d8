about: A cache with NOLOOP does not hear of its own write, but does hear when that key expires.
needs: client-tracking
nodes:
  a: {}
steps:
  - {at: a, client: cache, send: HELLO 3}
  - {at: a, client: cache, send: CLIENT TRACKING ON BCAST NOLOOP, expect: OK}
  - {at: a, client: cache, send: SET lasting v, expect: OK}
  - {at: a, client: cache, send: SET brief v PX 200, expect: OK}
  - {at: a, client: cache, receive: [invalidate, [brief]]}
forbid: all
