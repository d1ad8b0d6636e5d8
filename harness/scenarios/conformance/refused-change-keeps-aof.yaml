about: A CONFIG SET that turns the AOF off but is refused for another setting leaves the AOF working.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", appendfsync: always, save: "", enable-protected-configs: "yes"}
steps:
  - {at: a, send: CONFIG SET appendonly no dir /no/such/folder, expect: {error: ERR}}
  - {at: a, send: CONFIG GET appendonly, expect: [appendonly, "yes"]}
  - {at: a, send: SET session alice, expect: OK}
  - {at: a, read_files: appendonlydir/*, expect: {contains: alice}, within: 10s}
forbid: all
