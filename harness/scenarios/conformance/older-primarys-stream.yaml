about: A replica applies what Redis 6.2 streams, such as relative TTLs, which count from their arrival.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - sleep: 3s
  - at: b
    as: primary
    tell:
      - set one v px 100000
      - SETEX two 100 v
      - SET three v
      - EXPIRE three 100
      - SCRIPT LOAD "return 1"
      - XADD log 1-1 f v
      - XADD log MAXLEN = 1 LIMIT 100 2-1 f v
      - EVAL "redis.call('set',KEYS[1],'v')" 1 scripted
  - {at: b, send: GET scripted, expect: v, within: 10s}
  - {at: b, send: TTL one, expect: {min: 98, max: 100}}
  - {at: b, send: TTL two, expect: {min: 98, max: 100}}
  - {at: b, send: TTL three, expect: {min: 98, max: 100}}
  - {at: b, send: XLEN log, expect: 1}
  - {at: b, as: primary, tell: [EXEC, SAVE, SET last v]}
  - {at: b, send: GET last, expect: v, within: 10s}
  - {at: b, info: master_replid, expect: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
