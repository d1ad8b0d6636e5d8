about: A save point whose save has failed is tried again, but not more than about once a second.
needs: redis-7
nodes:
  a: {}
config: {save: 1 1}
steps:
  - disk: {a: full}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: rdb_last_bgsave_status, expect: err, within: 10s}
  - {at: a, send: CONFIG RESETSTAT, expect: OK}
  - sleep: 20s
  - {at: a, info: total_forks, expect: {min: 1, max: 21}}
forbid: all
