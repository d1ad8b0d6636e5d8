about: repl-diskless-sync-delay counts from the first replica that waits, and those that join it share one snapshot.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 6}
steps:
  - {at: a, as: replica, client: first, tell: REPLCONF capa eof}
  - {at: a, as: replica, client: first, hear: OK}
  - {at: a, as: replica, client: second, tell: REPLCONF capa eof}
  - {at: a, as: replica, client: second, hear: OK}
  - {at: a, as: replica, client: first, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: first, hear: null, within: 4s}
  - {at: a, info: slave0, expect: {contains: state=wait_bgsave}}
  - {at: a, send: WAIT 1 10, expect: 0}
  - {at: a, send: ROLE, expect: [master, {min: 0}, []]}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, as: replica, client: second, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: first, hear: {contains: FULLRESYNC}, within: 4s}
  - {at: a, as: replica, client: second, hear: {contains: FULLRESYNC}, within: 1s}
  - {at: a, as: replica, client: second, hear: {contains: SNAPSHOT}}
  - {at: a, info: total_forks, expect: 1}
  - {at: a, info: sync_full, expect: 2}
