about: A replica passes its primary's stream on byte for byte, adds nothing, and keeps its replicas when it resumes.
needs: redis-7
nodes:
  b: {}
config: {repl-diskless-sync-delay: 0, repl-ping-replica-period: 1}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: replica, tell: 'PSYNC ? -1'}
  - {at: b, as: replica, hear: FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000}
  - {at: b, as: replica, hear: {contains: SNAPSHOT}}
  - {at: b, send: PUBLISH local hello, expect: 0}
  - sleep: 2s
  - {at: b, info: master_repl_offset, expect: 1000}
  - {at: b, as: primary, tell: [SETEX k 100 v, DEL missing]}
  - {at: b, as: replica, hear: [SETEX, k, 100, v]}
  - {at: b, as: replica, hear: [DEL, missing]}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+CONTINUE aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\r\n'}, SET k w]}
  - {at: b, as: replica, hear: [SET, k, w]}
