about: A group's count of entries read is the same after a rewrite as commands and a restart.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", aof-use-rdb-preamble: "no"}
steps:
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XADD log 1-2 f v, expect: 1-2}
  - {at: a, send: XADD log 1-3 f v, expect: 1-3}
  - {at: a, send: XGROUP CREATE log team 1-2 ENTRIESREAD 2, expect: OK}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, list_files: appendonlydir/*.base.*, expect: [{contains: .2.base}], within: 10s}
  - stop: a
  - start: a
  - {at: a, send: XINFO GROUPS log, expect: [[name, team, consumers, 0, pending, 0, last-delivered-id, 1-2, entries-read, 2, lag, 1]]}
forbid: all
