about: Each of several save points counts, on whichever line of the config file it stands.
needs: redis-7
nodes:
  a: {}
config: {save: 1 3 3600 1}
steps:
  - {at: a, send: CONFIG GET save, expect: [save, 1 3 3600 1]}
  - {at: a, send: MSET first v second v session alice, expect: OK}
  - {at: a, read_files: dump.rdb, expect: {contains: alice}, within: 10s}
forbid: all
