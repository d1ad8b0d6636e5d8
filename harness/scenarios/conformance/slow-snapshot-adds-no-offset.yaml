about: Nothing that keeps a link alive during a slow snapshot is later counted as part of the stream.
needs: rdb
nodes:
  a: {}
  b: {}
config: {repl-diskless-sync: "no", repl-diskless-sync-delay: 0, rdbcompression: "no", repl-ping-replica-period: 3600, repl-timeout: 7200}
steps:
  - fill: {at: a, keys: 30, size: 100000, fixed: true}
  - link: {from: a, to: b, rate: 1mb}
  - follow: {b: a}
  - {at: b, info: master_link_status, expect: up, within: 20s}
  - sleep: 1s
  # The stream holds one PING at most.
  - {at: b, info: slave_repl_offset, expect: {any: [0, 14]}}
