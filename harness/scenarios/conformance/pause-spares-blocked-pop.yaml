about: A pop that waits gets its element, though the transaction that pushed it also paused writes.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, client: worker, send: BLPOP jobs 0, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 10s}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: RPUSH jobs x, expect: QUEUED}
  - {at: a, send: CLIENT PAUSE 200 WRITE, expect: QUEUED}
  - {at: a, send: EXEC, expect: [1, OK]}
  - {at: a, client: worker, receive: [jobs, x]}
forbid: all
