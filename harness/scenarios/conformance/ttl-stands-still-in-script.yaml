about: Within one script, the time that a key or a field has left does not change.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: HSET h f v, expect: 1}
  - {at: a, send: HEXPIRE h 1000 FIELDS 1 f, expect: [1]}
  - {at: a, send: EXPIRE h 2000, expect: 1}
  - at: a
    send:
      - EVAL
      - >-
        local function left() return redis.call('pttl', KEYS[1]) + redis.call('hpttl', KEYS[1], 'fields', 1, 'f')[1] end
        local function now() local t = redis.call('time') return t[1] * 1000 + t[2] / 1000 end
        local before, start = left(), now()
        while now() < start + 5 do end
        return before - left()
      - 1
      - h
    expect: 0
forbid: all
