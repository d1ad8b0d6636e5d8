about: An AOF's base has lost its end. The server must refuse it, and leave it as it is.
needs: redis-7
nodes:
  a: {}
config: {appendonly: yes, aof-use-rdb-preamble: no}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: BGREWRITEAOF}
  - sleep: 1s
  - stop: a
  - alter_files: {a: cut_snapshot}
  - start: a
  - {at: a, send: GET k, expect: v}
anomalies: []
