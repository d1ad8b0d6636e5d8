about: A save and a rewrite run while writes are paused, as a backup needs.
needs: redis-7
nodes:
  a: {}
config: {save: ""}
steps:
  - {at: a, send: SET session alice, expect: OK}
  - {at: a, send: CLIENT PAUSE 100000 WRITE, expect: OK}
  - {at: a, send: BGSAVE, expect: {contains: started}}
  - {at: a, read_files: dump.rdb, expect: {contains: alice}, within: 10s}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, read_files: appendonlydir/*, expect: {contains: alice}, within: 10s}
  - {at: a, send: CLIENT UNPAUSE, expect: OK}
forbid: all
