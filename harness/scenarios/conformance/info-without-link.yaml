about: INFO names a replica's primary, and gives -1 or zeroes for what it does not have yet.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, info: master_replid2, expect: "0000000000000000000000000000000000000000"}
  - {at: b, info: repl_backlog_first_byte_offset, expect: 0}
  - {at: b, info: rdb_last_bgsave_time_sec, expect: -1}
  - {at: b, info: aof_last_rewrite_time_sec, expect: -1}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, info: master_host, expect: 127.0.0.1}
  - {at: b, info: master_last_io_seconds_ago, expect: -1}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}, {raw: '*2\r\n$4\r\nIN'}]}
  - {at: b, info: slave_read_repl_offset, expect: 1010, within: 10s}
  - {at: b, info: slave_repl_offset, expect: 1000}
  - {at: b, info: master_link_down_since_seconds, expect: null}
  - {at: b, info: async_loading, expect: 0}
  - {at: b, send: CONFIG SET replica-priority 0, expect: OK}
  - {at: b, info: slave_priority, expect: 0}
