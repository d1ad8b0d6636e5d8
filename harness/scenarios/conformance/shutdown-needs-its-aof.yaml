about: lapse-server refuses to shut down while its AOF lacks writes that it has made, and does once the disk is mended.
needs: lapse-server
nodes:
  a: {}
config: {appendonly: "yes", save: ""}
steps:
  - disk: {a: full}
  - {at: a, send: SET k v, may_fail: true}
  - {at: a, send: SHUTDOWN, expect: {error: ERR}}
  - disk: {a: ok}
  - stop: a
  - start: a
  - {at: a, send: GET k, expect: v}
forbid: all
