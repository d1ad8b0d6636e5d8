about: In the millisecond of a field's deadline, HKEYS and HSET in one script must agree on whether it is there.
needs: field-ttls
nodes:
  a: {}
config: {hash-max-ziplist-entries: 1000}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  # One field ends in each millisecond, so the second script meets one whenever it runs.
  - at: a
    send:
      - EVAL
      - >-
        for i = 1, 1000 do redis.call('HSET', KEYS[1], i, 'v')
        redis.call('HPEXPIRE', KEYS[1], i, 'FIELDS', 1, i) end
      - 1
      - h
  - sleep: 100ms
  - at: a
    send:
      - EVAL
      - >-
        local new = 0 for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
        new = new + redis.call('HSET', KEYS[1], field, 'w') end return new
      - 1
      - h
    expect: 0
