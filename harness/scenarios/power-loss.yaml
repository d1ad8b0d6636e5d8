about: With appendfsync always, a power loss in the middle of a rewrite loses no acknowledged write.
nodes:
  a: {}
config: {appendonly: yes, appendfsync: always}
steps:
  - {at: a, send: SET k v EX 3600, expect: OK}
  - workload: {kind: register, for: 3s}
  - sleep: 1s
  - {at: a, send: BGREWRITEAOF}
  - {power_loss: a, after_disk_calls: 12}
  - start: a
  - {at: a, send: TTL k, expect: {min: 3500}}
forbid: all
