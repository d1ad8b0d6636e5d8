about: The timeout for idle clients closes neither one that waits for an element, nor one that waits for an expiry.
needs: redis-7
nodes:
  a: {}
config: {timeout: 1, notify-keyspace-events: Ex}
steps:
  - {at: a, client: worker, send: BLPOP jobs 0, wait: false}
  - {at: a, client: listener, send: 'SUBSCRIBE __keyevent@0__:expired'}
  - {at: a, as: replica, client: idle, tell: SET k v PX 4000}
  - {at: a, as: replica, client: idle, hear: OK}
  - {at: a, as: replica, client: idle, hear: {error: CLOSED}}
  - {at: a, client: listener, receive: [message, "__keyevent@0__:expired", k]}
  - {at: a, send: RPUSH jobs x, expect: 1}
  - {at: a, client: worker, receive: [jobs, x]}
