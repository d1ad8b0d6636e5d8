about: Most keys with TTLs are deleted. A SET with IFEQ follows, and one that replaces a TTL. The server must survive them.
needs: ifeq
nodes:
  a: {}
steps:
  # It depends on where the names fall in a hash table, so there are many rounds.
  - at: a
    send:
      - EVAL
      - >-
        for round = 1, 400 do
        redis.call('FLUSHALL')
        redis.call('SET', 'kept' .. round, 'v', 'EX', 100)
        for i = 1, 24 do redis.call('SET', round .. ':' .. i, 'v', 'EX', 100) end
        redis.call('SET', 'plain' .. round, 'v')
        for i = 1, 24 do redis.call('DEL', round .. ':' .. i) end
        redis.call('SET', 'plain' .. round, 'w', 'IFEQ', 'v')
        redis.call('SET', 'kept' .. round, 'w', 'EX', 100)
        end return 'survived'
      - 0
    expect: survived
