about: A replica resumes from any offset in the backlog, up to its end, and from no other.
needs: redis-7
nodes:
  b: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  # These are 27 bytes each, and begin at offset 1001.
  - {at: b, as: primary, tell: [SET k 1, SET k 2]}
  - {at: b, info: master_repl_offset, expect: 1054, within: 10s}
  - {at: b, info: repl_backlog_first_byte_offset, expect: 1001}
  - {at: b, info: repl_backlog_histlen, expect: 54}
  - {at: b, as: replica, client: start, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1001}
  - {at: b, as: replica, client: start, hear: CONTINUE}
  - {at: b, as: replica, client: start, hear: [SET, k, 1]}
  - {at: b, as: replica, client: end, tell: REPLCONF capa psync2}
  - {at: b, as: replica, client: end, hear: OK}
  - {at: b, as: replica, client: end, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1055}
  - {at: b, as: replica, client: end, hear: CONTINUE aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  - {at: b, as: replica, client: before, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000}
  - {at: b, as: replica, client: before, hear: FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1054}
  - {at: b, as: replica, client: after, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1056}
  - {at: b, as: replica, client: after, hear: {contains: FULLRESYNC}}
  - {at: b, as: replica, client: stranger, tell: PSYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 1028}
  - {at: b, as: replica, client: stranger, hear: {contains: FULLRESYNC}}
  - {at: b, as: replica, client: fresh, tell: 'PSYNC ? -1'}
  - {at: b, as: replica, client: fresh, hear: {contains: FULLRESYNC}}
  - {at: b, as: primary, tell: SET k 3}
  - {at: b, as: replica, client: end, hear: [SET, k, 3]}
  - {at: b, info: sync_partial_ok, expect: 2}
  - {at: b, info: sync_partial_err, expect: 3}
  - {at: b, info: sync_full, expect: 4}
