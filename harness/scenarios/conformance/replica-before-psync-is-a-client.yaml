about: A connection that has sent REPLCONF but no PSYNC is listed and killed as an ordinary client.
nodes:
  a: {}
steps:
  - {at: a, as: replica, tell: REPLCONF listening-port 6001}
  - {at: a, as: replica, hear: OK}
  - {at: a, info: connected_slaves, expect: 0}
  - {at: a, send: CLIENT KILL TYPE replica, expect: 0}
  - {at: a, send: CLIENT KILL TYPE normal, expect: {min: 1}}
  - {at: a, as: replica, hear: {error: CLOSED}}
