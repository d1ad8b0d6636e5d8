about: A sync of the AOF fails, and the disk is mended. The node restarts cleanly, and must also start after a power loss.
nodes:
  a: {}
config: {appendonly: yes, save: ''}
steps:
  - disk: {a: sync_fails}
  - {at: a, send: SET unsure v, may_fail: true}
  - {at: a, info: aof_last_write_status, expect: err, within: 5s}
  - disk: {a: ok}
  - sleep: 5s
  - stop: a
  - start: a
  - power_loss: a
  - start: a
forbid: all
