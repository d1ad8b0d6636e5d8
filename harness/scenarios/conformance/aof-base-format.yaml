about: The AOF's base is an RDB or commands, as aof-use-rdb-preamble says at the time of the rewrite.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - {at: a, send: SET session alice, expect: OK}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, list_files: appendonlydir/*.base.*, expect: [{contains: .2.base.rdb}], within: 10s}
  - {at: a, read_files: appendonlydir/*.base.rdb, expect: {contains: aof-base}}
  - {at: a, send: CONFIG SET aof-use-rdb-preamble no, expect: OK}
  - {at: a, send: BGREWRITEAOF, expect: {contains: started}, within: 10s}
  - {at: a, list_files: appendonlydir/*.base.*, expect: [{contains: .3.base.aof}], within: 10s}
  - {at: a, read_files: appendonlydir/*.base.aof, expect: {contains: "$5\r\nalice\r\n"}}
forbid: all
