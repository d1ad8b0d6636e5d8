about: A full sync of several megabytes ends, though more megabytes are written while it runs.
needs: redis-7
nodes:
  a: {}
  b: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 0, rdbcompression: "no"}
steps:
  - fill: {at: a, keys: 60, size: 100000, prefix: "before:", fixed: true}
  - link: {from: a, to: b, rate: 2mb}
  - follow: {b: a}
  - {at: b, info: master_sync_in_progress, expect: 1, within: 10s}
  - fill: {at: a, keys: 30, size: 100000, prefix: "during:", fixed: true}
  - {at: b, info: master_link_status, expect: up, within: 20s}
  - heal: all
  - sync: b
  - {at: a, info: sync_full, expect: 1}
forbid: all
