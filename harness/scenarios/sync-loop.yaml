about: When writes overflow the replica's buffer during every full sync, it never catches up until the limit is raised.
nodes:
  a: {config: {client-output-buffer-limit: replica 32kb 0 0, repl-backlog-size: 16kb}}
  b: {}
config: {repl-diskless-sync-delay: 0, rdbcompression: no}
steps:
  - fill: {at: a, keys: 150000, size: 100, fixed: true}
  # The replica learns of a drop only after what the sockets hold, which can be 4 MB.
  - link: {from: a, to: b, rate: 1mb}
  - workload: {kind: register, rate: 300, for: 3s}
  - follow: {b: a}
  - {at: a, info: sync_full, expect: 1, within: 5s}
  - sleep: 500ms
  # Each burst is more than a socket holds, as a server may send the stream beside the snapshot.
  - fill: {at: a, keys: 1000, size: 1000, prefix: "first:", fixed: true}
  - {at: a, info: sync_full, expect: {min: 2}, within: 20s}
  - sleep: 500ms
  - fill: {at: a, keys: 1000, size: 1000, prefix: "second:", fixed: true}
  - {at: a, info: sync_full, expect: {min: 3}, within: 20s}
  - {at: b, info: master_link_status, expect: down}
  - {at: a, send: CONFIG SET client-output-buffer-limit "replica 256mb 0 0", expect: OK}
  - heal: all
  - sync: [b]
forbid: [lost-write, divergence, stuck]
