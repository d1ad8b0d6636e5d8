about: A server refuses a manifest with a missing value or file, or a torn base that others follow, and takes a base that is listed last.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, write_file: appendonlydir/base, contents: SET k 1}
  - {at: a, write_file: appendonlydir/rest, contents: APPEND k 2}
  - {at: a, write_file: appendonlydir/torn, contents: [SET k 1, {raw: '*3\r\n$3\r\nSET'}]}
  - {at: a, write_file: appendonlydir/empty, contents: {raw: ''}}
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file base seq 1 type b\nfile rest type i\n'}}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file base seq 1 type b\nfile rest seq 1\n'}}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file base seq 1 type b\nfile rest seq 0 type i\n'}}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file base seq 1 type b\nfile rest seq 1 type x\n'}}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file base seq 1 type b\nfile gone seq 1 type i\n'}}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file torn seq 1 type b\nfile rest seq 1 type i\n'}}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file rest seq 1 type i\nfile base seq 1 type b\n'}}
  - start: a
  - {at: a, send: GET k, expect: 12}
  - stop: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file rest seq 1 type i\n'}}
  - start: a
  - {at: a, send: GET k, expect: 2}
forbid: all
