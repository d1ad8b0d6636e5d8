about: A server whose RDB cannot be read does not start empty.
needs: rdb
nodes:
  a: {}
config: {save: ""}
steps:
  - stop: a
  - {at: a, write_file: dump.rdb/inside, contents: {raw: x}}
  - refused_start: a
forbid: all
