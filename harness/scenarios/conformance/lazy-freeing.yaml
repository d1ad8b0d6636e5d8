about: A large value that expires is freed in the background only under lazyfree-lazy-expire.
needs: redis-7
nodes:
  a: {}
config: {lazyfree-lazy-expire: "yes"}
steps:
  - fill: {at: a, keys: 1, fields: 2000, size: 1, prefix: "lazy:", fixed: true}
  - {at: a, send: 'EVAL "return redis.call(''pexpire'',redis.call(''randomkey''),10)" 0', expect: 1}
  - {at: a, info: lazyfreed_objects, expect: 1, within: 10s}
  - {at: a, info: lazyfree_pending_objects, expect: 0}
  - {at: a, send: CONFIG SET lazyfree-lazy-expire no, expect: OK}
  - fill: {at: a, keys: 1, fields: 2000, size: 1, prefix: "prompt:", fixed: true}
  - {at: a, send: 'EVAL "return redis.call(''pexpire'',redis.call(''randomkey''),10)" 0', expect: 1}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - sleep: 200ms
  - {at: a, info: lazyfreed_objects, expect: 1}
forbid: all
