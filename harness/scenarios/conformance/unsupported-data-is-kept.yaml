about: An RDB whose functions were skipped is copied before a save replaces it.
needs: lapse-server
nodes:
  a: {}
config: {rdb-skip-unsupported: "yes"}
steps:
  - stop: a
  - {at: a, write_file: dump.rdb, contents: {rdb: '\xf5\x07library\x00\x01k\x01v'}}
  - start: a
  - {at: a, send: GET k, expect: v}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, list_files: original-*.rdb, expect: [{contains: original}]}
  - {at: a, read_files: original-*.rdb, expect: {contains: library}}
forbid: all
