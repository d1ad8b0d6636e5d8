about: An entry that was delivered and then deleted stays pending, also through an AOF that is rewritten as commands.
nodes:
  a: {}
config: {appendonly: yes, aof-use-rdb-preamble: no}
steps:
  - {at: a, send: XADD jobs 1-1 n 1}
  - {at: a, send: XADD jobs 2-1 n 2}
  - {at: a, send: XGROUP CREATE jobs workers 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP workers ann STREAMS jobs >}
  - {at: a, send: XDEL jobs 1-1, expect: 1}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 5s}
  - stop: a
  - start: a
  - {at: a, send: XACK jobs workers 1-1 2-1, expect: 2}
forbid: all
