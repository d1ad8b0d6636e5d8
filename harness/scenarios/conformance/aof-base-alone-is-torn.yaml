about: An AOF that is only a base of commands, as after an upgrade, loads though its last command is torn.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, remove_files: appendonlydir/*}
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file appendonly.aof seq 1 type b\n'}}
  - {at: a, write_file: appendonlydir/appendonly.aof, contents: [SET whole v, {raw: '*3\r\n$3\r\nSE'}]}
  - start: a
  - {at: a, send: SET after v, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: MGET whole after, expect: [v, v]}
forbid: all
