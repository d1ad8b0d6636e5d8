about: What a full sync brings reaches the RDB of a replica with save points, though no write follows.
needs: redis-7
nodes:
  b: {}
config: {save: 1 1}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x07session\x05alice'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, read_files: dump.rdb, expect: {contains: alice}, within: 10s}
