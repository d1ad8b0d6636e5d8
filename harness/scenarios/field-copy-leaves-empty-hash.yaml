about: COPY of a hash whose fields have all expired, but are not yet reaped, must leave a node that can still save.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h f v, expect: 1}
  - {at: a, send: HPEXPIRE h 100 FIELDS 1 f, expect: [1]}
  - sleep: 200ms
  - {at: a, send: COPY h twin}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, send: EXISTS h, expect: 0, within: 5s}
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_bgsave_in_progress, expect: 0, within: 10s}
  - {at: a, info: rdb_last_bgsave_status, expect: ok}
  - {at: a, send: EXISTS twin, expect: 0, within: 5s}
forbid: all
