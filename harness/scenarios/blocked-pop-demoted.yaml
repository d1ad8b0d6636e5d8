about: A client that waits in BLPOP is told when its primary becomes a replica, and pops nothing there.
nodes: {a: {}, b: {}}
steps:
  - {at: b, client: worker, send: BLPOP jobs 0, wait: false}
  - {at: b, info: blocked_clients, expect: 1, within: 2s}
  - follow: {b: a}
  - {at: b, client: worker, receive: {error: UNBLOCKED}}
  - {at: a, send: RPUSH jobs x y z, expect: 3}
  - sync: [b]
  - {at: b, send: LRANGE jobs 0 -1, expect: [x, y, z]}
anomalies: []
