about: The AOF is a base, an increment and a manifest under the given names, and a rewrite leaves no older file.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", appendfilename: log.aof, appenddirname: logs, save: ""}
steps:
  - {at: a, send: SET early v, expect: OK}
  - {at: a, list_files: '*', expect: [logs/log.aof.1.base.rdb, logs/log.aof.1.incr.aof, logs/log.aof.manifest]}
  - {at: a, send: CONFIG SET aof-use-rdb-preamble no, expect: OK}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, list_files: '*', expect: [logs/log.aof.2.base.aof, logs/log.aof.2.incr.aof, logs/log.aof.manifest], within: 10s}
  - {at: a, read_files: logs/*.manifest, expect: {contains: file log.aof.2.base.aof seq 2 type b}}
  - {at: a, read_files: logs/*.manifest, expect: {contains: file log.aof.2.incr.aof seq 2 type i}}
  - {at: a, read_files: logs/*.manifest, expect: {not: {contains: log.aof.1.}}, within: 10s}
  - {at: a, read_files: logs/*.base.aof, expect: {contains: "SET\r\n$5\r\nearly"}}
  - stop: a
  - start: a
  - {at: a, send: BGREWRITEAOF}
  - {at: a, list_files: '*', expect: [logs/log.aof.3.base.rdb, logs/log.aof.3.incr.aof, logs/log.aof.manifest], within: 10s}
forbid: all
