about: A script that runs across a key's deadline sees the key both times, because it has one time sample.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - at: a
    send:
      - EVAL
      - >-
        redis.call('set', KEYS[1], 'v', 'px', 20)
        local function now() local t = redis.call('time') return t[1] * 1000 + t[2] / 1000 end
        local start = now()
        while now() < start + 60 do end
        return redis.call('incrby', KEYS[2], 1 + redis.call('exists', KEYS[1]))
      - 2
      - k
      - seen
    expect: 2
  - sync: [b]
  - {at: b, send: GET seen, expect: 2}
forbid: all
