about: WAIT's timeout runs on while writes are paused.
nodes:
  a: {}
steps:
  - {at: a, client: waiter, send: WAIT 1 1500, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 10s}
  - {at: a, send: CLIENT PAUSE 100000 WRITE, expect: OK}
  - {at: a, client: waiter, receive: 0}
  - {at: a, send: CLIENT UNPAUSE, expect: OK}
