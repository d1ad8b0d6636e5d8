about: The RDB has the name, the compression and the checksum that the settings ask for.
needs: rdb
nodes:
  a: {}
config: {dbfilename: other.rdb, rdbcompression: "no", rdbchecksum: "no"}
steps:
  - {at: a, send: SET k aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, list_files: '*', expect: [other.rdb]}
  - {at: a, read_files: other.rdb, expect: {contains: {escaped: 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\xff\x00\x00\x00\x00\x00\x00\x00\x00'}}}
  - {at: a, send: CONFIG SET rdbcompression yes, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, read_files: other.rdb, expect: {not: {contains: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}}
forbid: all
