about: After CONFIG SET dbfilename a save goes to the new name, and one that cannot be put there fails and leaves nothing.
needs: redis-7
nodes:
  a: {}
config: {enable-protected-configs: "yes", save: ""}
steps:
  - stop: a
  - {at: a, write_file: taken/inside, contents: {raw: x}}
  - start: a
  - {at: a, send: SET session alice, expect: OK}
  - {at: a, send: CONFIG SET dbfilename other.rdb, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, read_files: other.rdb, expect: {contains: alice}}
  - {at: a, send: CONFIG SET dbfilename elsewhere/dump.rdb, expect: {error: ERR}}
  - {at: a, send: CONFIG SET dir /no/such/folder, expect: {error: ERR}}
  - {at: a, send: CONFIG SET dbfilename taken, expect: OK}
  - {at: a, send: SAVE, expect: {error: ERR}}
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_last_bgsave_status, expect: err, within: 10s}
  - {at: a, list_files: '*', expect: [other.rdb, taken/inside], within: 10s}
forbid: all
