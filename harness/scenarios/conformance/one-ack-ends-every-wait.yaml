about: One acknowledgement releases all the clients that wait for writes before it.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, client: first, send: SET k 1, expect: OK}
  - {at: a, client: second, send: SET k 2, expect: OK}
  - {at: a, client: first, send: WAIT 1 0, wait: false}
  - {at: a, client: second, send: WAIT 1 0, wait: false}
  - {at: a, info: blocked_clients, expect: 2, within: 10s}
  - {at: a, as: replica, tell: REPLCONF ACK 100000}
  - {at: a, client: first, receive: 1}
  - {at: a, client: second, receive: 1}
