about: Numbers on both sides of each size that an RDB has for them come back the same, after a restart and a sync.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {save: 3600 100, repl-diskless-sync-delay: 0}
steps:
  - kill: b
  - {at: a, send: XADD small 63-64 f v, expect: 63-64}
  - {at: a, send: XADD medium 16383-16384 f v, expect: 16383-16384}
  - {at: a, send: XADD signed 2147483647-2147483648 f v, expect: 2147483647-2147483648}
  - {at: a, send: XADD wide 4294967295-4294967296 f v, expect: 4294967295-4294967296}
  - {at: a, send: XADD huge 1-1 f v, expect: 1-1}
  - {at: a, send: XADD huge 9223372036854775808-18446744073709551614 f v}
  - at: a
    send: [EVAL, "for _, n in ipairs{0,127,128,4095,4096,32767,32768,8388607,8388608} do redis.call('xadd',KEYS[1],(1+n)..'-'..n,'f',n) end", 1, steps]
  - {at: a, send: XGROUP CREATE wide crew 3000000000-1, expect: OK}
  - {at: a, send: RPUSH numbers 127 128 -4096 -4097 32768 8388607 8388608 2147483648 -9223372036854775808 9223372036854775808 007 -0}
  - {at: a, send: SADD set 32767 32768 -2147483649}
  - {at: a, send: MSET below 2147483647 above 2147483648, expect: OK}
  - {at: a, send: PEXPIREAT below 4294967296000, expect: 1}
  - stop: a
  - start: a
  - start: b
  - sync: [b]
  - promote: b
  - {at: b, send: XADD medium 16383-* f v, expect: 16383-16385}
  - {at: b, send: XADD signed 2147483647-* f v, expect: 2147483647-2147483649}
  - {at: b, send: XREADGROUP GROUP crew ann STREAMS wide >, expect: [[wide, [[4294967295-4294967296, [f, v]]]]]}
  - {at: b, send: XRANGE huge (1-1 +, expect: [[9223372036854775808-18446744073709551614, [f, v]]]}
  - {at: b, send: XRANGE steps 129 4096, expect: [[129-128, [f, 128]], [4096-4095, [f, 4095]]]}
  - at: b
    send: LRANGE numbers 0 -1
    expect: [127, 128, -4096, -4097, 32768, 8388607, 8388608, 2147483648, -9223372036854775808, "9223372036854775808", "007", "-0"]
  - {at: b, send: SMISMEMBER set 32767 32768 -2147483649, expect: [1, 1, 1]}
  - {at: b, send: MGET below above, expect: [2147483647, 2147483648]}
  - {at: b, send: PEXPIRETIME below, expect: 4294967296000}
forbid: all
