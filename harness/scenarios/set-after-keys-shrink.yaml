about: Most keys are deleted, between SETs with IFEQ. No other key may go missing.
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
        for i = 1, 70 do redis.call('SET', round .. ':' .. i, 'v') end
        for i = 70, 7, -1 do
        redis.call('DEL', round .. ':' .. i)
        redis.call('SET', round .. ':' .. (i % 6 + 1), 'v', 'IFEQ', 'v')
        end
        for i = 1, 6 do
        if redis.call('EXISTS', round .. ':' .. i) == 0 then return 'lost a key' end
        end end return 'all kept'
      - 0
    expect: all kept
