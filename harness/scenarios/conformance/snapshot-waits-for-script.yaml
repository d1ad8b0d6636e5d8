about: A sync that falls due during a slow script does not give the replica that script's writes twice.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
  c: {}
config: {lua-time-limit: 1, repl-diskless-sync: "yes", repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET count 0, expect: OK}
  - sync: b
  - {at: a, send: CONFIG SET repl-diskless-sync-delay 1, expect: OK}
  - follow: {c: a}
  - {at: a, info: connected_slaves, expect: 2, within: 10s}
  - at: a
    send:
      - EVAL
      - >-
        redis.call('incr', KEYS[1])
        local function now() local t = redis.call('time') return t[1] * 1000 + t[2] / 1000 end
        local start = now()
        while now() < start + 2200 do end
      - 1
      - count
  - {at: c, send: GET count, expect: 1, within: 10s}
  - sync: c
  - {at: c, send: GET count, expect: 1}
