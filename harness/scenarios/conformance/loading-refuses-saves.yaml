about: While it loads, a server refuses data commands and saves, and a stop leaves its file as it was.
needs: lapse-server
nodes:
  a: {}
config: {rdbcompression: "no"}
steps:
  - fill: {at: a, keys: 40, size: 100000, prefix: "k:", fixed: true}
  - {at: a, send: SAVE, expect: OK}
  - disk: {a: slow}
  - kill: a
  - {start: a, wait: false}
  - {at: a, info: loading, expect: 1}
  - {at: a, send: SAVE, expect: {error: LOADING}}
  - {at: a, send: BGSAVE, expect: {error: LOADING}}
  - {at: a, send: BGREWRITEAOF, expect: {error: LOADING}}
  - {at: a, send: FLUSHALL, expect: {error: LOADING}}
  - {at: a, send: DBSIZE, expect: {error: LOADING}}
  - {at: a, send: CONFIG SET appendonly yes, expect: {error: ERR}}
  - {at: a, send: SHUTDOWN SAVE}
  - start: a
  - {at: a, send: DBSIZE, expect: 40}
forbid: all
