about: An RDB is saved with a checksum, so that a changed byte within a value stops the next start.
needs: rdb
nodes:
  a: {}
config: {rdbcompression: "no"}
steps:
  - fill: {at: a, keys: 1, size: 20000, fixed: true}
  - stop: a
  - alter_files: {a: flip_snapshot}
  - start: a
forbid: all
