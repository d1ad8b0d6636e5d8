about: A worker that had to wait for a job asks WAIT whether its pop is safe, and a replica that is cut off must not count.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET before v, expect: OK}
  - sync: [b]
  # A replica acknowledges once a second. Until it has, no WAIT counts it, right or wrong.
  - sleep: 1200ms
  - partition: [a, b]
  - {at: a, client: worker, send: BLPOP jobs 0, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 2s}
  - {at: a, send: RPUSH jobs x, expect: 1}
  - {at: a, client: worker, receive: [jobs, x]}
  - {at: a, client: worker, send: WAIT 1 100, expect: 0}
forbid: all
