about: A server does not start on an RDB that it cannot load whole, and leaves that file alone.
needs: rdb
nodes:
  a: {}
config: {databases: 4}
steps:
  - stop: a
  - {at: a, write_file: dump.rdb, contents: {raw: 'REDIS0999\x00\x01k\x01v\xffu\x8f\xe6\xde\x2f\x9c7\x06'}}
  - refused_start: a
  - {at: a, write_file: dump.rdb, contents: {raw: 'This is no RDB at all.'}}
  - refused_start: a
  - {at: a, write_file: dump.rdb, contents: {raw: 'REDIS0009\x00\x01k\x01v'}}
  - refused_start: a
  - {at: a, write_file: dump.rdb, contents: {raw: 'REDIS0009\x00\x01k\x01v\xff\x00\x00'}}
  - refused_start: a
  - {at: a, write_file: dump.rdb, contents: {rdb: '\xfe\x04\x00\x01k\x01v'}}
  - refused_start: a
  - {at: a, write_file: dump.rdb, contents: {rdb: 'c\x01k\x01v'}}
  - refused_start: a
  - {at: a, write_file: dump.rdb, contents: {rdb: '\x00\x05twice\x01v\x00\x05twice\x01w'}}
  - refused_start: a
  - {at: a, read_files: dump.rdb, expect: {contains: twice}}
  - {at: a, write_file: dump.rdb, contents: {rdb: '\xfe\x03\x00\x01k\x01v'}}
  - start: a
  - {at: a, info: db3, expect: {contains: keys=1}}
forbid: all
