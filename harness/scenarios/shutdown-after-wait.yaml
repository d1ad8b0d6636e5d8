about: A client whose WAIT has timed out sends SHUTDOWN, while a replica lags. The server must wait for the replica, and not crash.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {shutdown-timeout: 2}
steps:
  - partition: [a, b]
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: WAIT 1 100, expect: 0}
  - {at: a, send: SHUTDOWN}
anomalies: [stale-read: k]
forbid: all
