about: A transaction feeds a waiting worker and then pauses writes. The worker gets its job, and the server stays up.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, client: worker, send: BLPOP jobs 0, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 2s}
  - {at: a, send: MULTI}
  - {at: a, send: RPUSH jobs x}
  - {at: a, send: CLIENT PAUSE 100 WRITE}
  - {at: a, send: EXEC, expect: [1, OK]}
  - {at: a, client: worker, receive: [jobs, x]}
  - sync: [b]
forbid: all
