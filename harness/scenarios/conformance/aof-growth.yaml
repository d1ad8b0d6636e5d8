about: The AOF is rewritten once it is past the least size and has grown by the given share since the last rewrite or start.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", auto-aof-rewrite-min-size: 50kb, auto-aof-rewrite-percentage: 100, rdbcompression: "no"}
steps:
  - {at: a, send: CONFIG RESETSTAT, expect: OK}
  - fill: {at: a, keys: 4, size: 10000, prefix: "first:", fixed: true}
  - sleep: 1s
  - {at: a, info: aof_rewrites, expect: 0}
  - {at: a, info: aof_current_size, expect: {min: 40000, max: 45000}}
  - fill: {at: a, keys: 1, size: 20000, prefix: "second:", fixed: true}
  - {at: a, info: aof_base_size, expect: {min: 60000, max: 65000}, within: 10s}
  - fill: {at: a, keys: 4, size: 10000, prefix: "third:", fixed: true}
  - sleep: 1s
  - {at: a, info: aof_rewrites, expect: 1}
  - stop: a
  - start: a
  - sleep: 1s
  - {at: a, info: aof_rewrites, expect: 0}
  - {at: a, info: aof_base_size, expect: {min: 60000}}
  - {at: a, info: aof_current_size, expect: {min: 100000, max: 110000}}
  - fill: {at: a, keys: 11, size: 10000, prefix: "fourth:", fixed: true}
  - {at: a, info: aof_rewrites, expect: 1, within: 10s}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: a, send: CONFIG SET auto-aof-rewrite-percentage 20, expect: OK}
  - fill: {at: a, keys: 2, size: 10000, prefix: "fifth:", fixed: true}
  - sleep: 1s
  - {at: a, info: aof_rewrites, expect: 1}
  - fill: {at: a, keys: 1, size: 40000, prefix: "sixth:", fixed: true}
  - {at: a, info: aof_rewrites, expect: 2, within: 10s}
forbid: all
