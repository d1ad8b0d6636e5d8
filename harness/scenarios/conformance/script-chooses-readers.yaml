about: redis.set_repl keeps a script's writes from the stream or the AOF, and the rest stay in one transaction.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: 'EVAL "redis.call(''set'',''both'',1) redis.set_repl(redis.REPL_AOF) redis.call(''set'',''logged'',1) redis.set_repl(redis.REPL_REPLICA) redis.call(''set'',''streamed'',1)" 0'}
  - {at: a, as: replica, hear: [MULTI]}
  - {at: a, as: replica, hear: [SET, both, 1]}
  - {at: a, as: replica, hear: [SET, streamed, 1]}
  - {at: a, as: replica, hear: [EXEC]}
  - {at: a, send: SET after 1, expect: OK}
  - {at: a, as: replica, hear: [SET, after, 1]}
  - {hang_up: a}
  - stop: a
  - start: a
  - {at: a, send: MGET both logged streamed after, expect: [1, 1, null, 1]}
