about: A start removes the unfinished files of a killed save or rewrite, and no file of anyone else's.
needs: lapse-server
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, write_file: temp-77-dump.rdb, contents: {raw: REDIS}}
  - {at: a, write_file: temp-77-other.rdb, contents: {raw: REDIS}}
  - {at: a, write_file: appendonlydir/temp-77-appendonly.aof.2.base.rdb, contents: {raw: REDIS}}
  - {at: a, write_file: appendonlydir/temp-77-other.aof.2.base.rdb, contents: {raw: REDIS}}
  - start: a
  - {at: a, list_files: '*temp*', expect: [appendonlydir/temp-77-other.aof.2.base.rdb, temp-77-other.rdb]}
forbid: all
