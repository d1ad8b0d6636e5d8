about: CONFIG SET refuses a name that it does not know or is given twice, and CONFIG GET gives each setting its own value.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: CONFIG SET repl-timeout 30 no-such-setting 1, expect: {error: ERR}}
  - {at: a, send: CONFIG SET repl-timeout 30 repl-timeout 40, expect: {error: ERR}}
  - {at: a, send: CONFIG SET repl-timeout 30 hz, expect: {error: ERR}}
  - {at: a, send: CONFIG GET repl-timeout, expect: [repl-timeout, 60]}
  - {at: a, send: CONFIG SET repl-backlog-ttl 77 repl-backlog-size 1mb, expect: OK}
  - {at: a, send: CONFIG GET repl-backlog-*, expect: {any: [[repl-backlog-size, 1048576, repl-backlog-ttl, 77], [repl-backlog-ttl, 77, repl-backlog-size, 1048576]]}}
forbid: all
