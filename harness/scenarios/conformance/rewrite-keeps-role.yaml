about: CONFIG REWRITE puts a node's present role and settings in its file, in place of the old ones.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: b, send: CONFIG SET repl-timeout 77 save "500 5 600 6", expect: OK}
  - {at: b, send: CONFIG REWRITE, expect: OK}
  - {at: b, read_files: redis.conf, expect: {contains: replicaof 127.0.0.1}}
  - {at: b, read_files: redis.conf, expect: {contains: repl-timeout 77}}
  - {at: b, read_files: redis.conf, expect: {contains: 600 6}}
  - promote: b
  - {at: b, send: CONFIG SET repl-timeout 60 save "", expect: OK}
  - {at: b, send: CONFIG REWRITE, expect: OK}
  - {at: b, read_files: redis.conf, expect: {not: {any: [{contains: replicaof}, {contains: repl-timeout 77}, {contains: 600 6}]}}}
  - {at: b, read_files: redis.conf, expect: {contains: 'save ""'}}
forbid: all
