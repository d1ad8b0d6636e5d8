about: A full sync replaces every database and the history, aborts watchers, and drops the replica's own replicas.
needs: redis-7
nodes:
  b: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x07watched\x01v\xfe\x03\x00\x05other\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: replica, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1001}
  - {at: b, as: replica, hear: CONTINUE}
  - {at: b, client: watcher, send: WATCH watched, expect: OK}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 500\r\n'}, {rdb: '\x00\x03new\x01v'}, SET next v]}
  - {at: b, send: GET next, expect: v, within: 10s}
  - {at: b, info: db3, expect: null}
  - {at: b, send: DBSIZE, expect: 2}
  - {at: b, info: master_repl_offset, expect: 530}
  - {at: b, info: second_repl_offset, expect: -1}
  - {at: b, client: watcher, send: MULTI, expect: OK}
  - {at: b, client: watcher, send: EXEC, expect: null}
  - {at: b, as: replica, hear: {error: CLOSED}}
  - {at: b, list_files: appendonly*, expect: []}
