about: CONFIG SET takes old names and units, and refuses a bad value along with all the others in the command.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: CONFIG SET min-slaves-max-lag 7 slave-read-only no repl-ping-slave-period 3, expect: OK}
  - {at: a, send: CONFIG GET min-replicas-max-lag, expect: [min-replicas-max-lag, 7]}
  - {at: a, send: CONFIG GET replica-read-only, expect: [replica-read-only, "no"]}
  - {at: a, send: CONFIG GET repl-ping-replica-period, expect: [repl-ping-replica-period, 3]}
  - {at: a, send: CONFIG SET repl-backlog-size 2MB, expect: OK}
  - {at: a, info: repl_backlog_size, expect: 2097152}
  - {at: a, send: CONFIG SET repl-backlog-size 2m save "100 1 10 50", expect: OK}
  - {at: a, send: CONFIG SET repl-backlog-size 3m save 100, expect: {error: ERR}}
  - {at: a, send: CONFIG SET save "soon 1", expect: {error: ERR}}
  - {at: a, send: CONFIG SET repl-timeout 0, expect: {error: ERR}}
  - {at: a, send: CONFIG SET repl-ping-replica-period 0, expect: {error: ERR}}
  - {at: a, send: CONFIG SET active-expire-effort 11, expect: {error: ERR}}
  - {at: a, send: CONFIG SET appendfsync sometimes, expect: {error: ERR}}
  - {at: a, send: CONFIG SET appendfilename other.aof, expect: {error: ERR}}
  - {at: a, send: CONFIG SET dbfilename other.rdb, expect: {error: ERR}}
  - {at: a, send: CONFIG SET notify-keyspace-events Eq, expect: {error: ERR}}
  - {at: a, info: repl_backlog_size, expect: 2000000}
  - {at: a, send: CONFIG GET save, expect: [save, 100 1 10 50]}
  - {at: a, send: CONFIG SET client-output-buffer-limit "slave 3mb 2mb 9", expect: OK}
  - {at: a, send: CONFIG GET client-output-buffer-limit, expect: {contains: slave 3145728 2097152 9 pubsub 33554432}}
forbid: all
