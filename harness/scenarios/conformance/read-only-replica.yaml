about: A read-only replica refuses writes in every form, and runs scripts and transactions that only read.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v EX 1000, expect: OK}
  - sync: [b]
  - {at: b, send: EXPIRE k 10, expect: {error: READONLY}}
  - {at: b, send: PERSIST k, expect: {error: READONLY}}
  - {at: b, send: GETEX k, expect: {error: READONLY}}
  - {at: b, send: GETDEL k, expect: {error: READONLY}}
  - {at: b, send: FLUSHALL, expect: {error: READONLY}}
  - {at: b, send: SWAPDB 0 1, expect: {error: READONLY}}
  - {at: b, send: BLPOP list 1, expect: {error: READONLY}}
  - {at: b, send: 'EVAL "return redis.call(''del'',KEYS[1])" 1 k', expect: {error: READONLY}}
  - {at: b, send: 'EVAL "return redis.call(''get'',KEYS[1])" 1 k', expect: v}
  - {at: b, send: SCRIPT LOAD "return 1"}
  - {at: b, send: PUBLISH news hello, expect: 0}
  - {at: b, send: TOUCH k, expect: 1}
  - {at: b, send: MULTI, expect: OK}
  - {at: b, send: GET k, expect: QUEUED}
  - {at: b, send: DEL k, expect: {error: READONLY}}
  - {at: b, send: EXEC, expect: {error: EXECABORT}}
  - {at: b, info: slave_read_only, expect: 1}
  - {at: b, send: CONFIG SET replica-read-only no replica-priority 7, expect: OK}
  - {at: b, info: slave_read_only, expect: 0}
  - {at: b, info: slave_priority, expect: 7}
  - {at: b, send: DEL missing, expect: 0}
forbid: all
