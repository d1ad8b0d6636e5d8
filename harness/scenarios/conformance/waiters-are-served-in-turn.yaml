about: One push serves every waiter that it can, in order, but none in another database, for another type, or that has left.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, client: elsewhere, send: SELECT 1, expect: OK}
  - {at: a, client: elsewhere, send: BLPOP jobs 0, wait: false}
  - {at: a, client: scores, send: BZPOPMIN jobs 0, wait: false}
  - {at: a, as: replica, client: gone, tell: BLPOP jobs 0}
  - {at: a, info: blocked_clients, expect: 3, within: 10s}
  - {at: a, client: first, send: BLPOP jobs 0, wait: false}
  - {at: a, info: blocked_clients, expect: 4, within: 10s}
  - {at: a, client: second, send: BLPOP jobs 0, wait: false}
  - {at: a, info: blocked_clients, expect: 5, within: 10s}
  - {hang_up: a, as: replica, client: gone}
  - {at: a, info: blocked_clients, expect: 4, within: 10s}
  - {at: a, as: replica, client: pusher, tell: [RPUSH jobs x y z, LRANGE jobs 0 -1]}
  - {at: a, as: replica, client: pusher, hear: 3}
  - {at: a, as: replica, client: pusher, hear: [Z]}
  - {at: a, client: first, receive: [jobs, x]}
  - {at: a, client: second, receive: [jobs, y]}
  - {at: a, info: blocked_clients, expect: 2}
