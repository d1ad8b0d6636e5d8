about: After a sync of the AOF has failed, a node must take writes again once the disk is mended.
nodes:
  a: {}
config: {appendonly: yes}
steps:
  - disk: {a: sync_fails}
  - {at: a, send: SET unsure v, may_fail: true}
  - {at: a, info: aof_last_write_status, expect: err, within: 5s}
  - sleep: 2s
  - disk: {a: ok}
  - {at: a, send: SET after v, expect: OK, within: 2m}
forbid: all
