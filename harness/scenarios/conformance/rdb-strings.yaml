about: "An RDB's strings load from every form: integers of each size, lengths of each size, and LZF."
needs: rdb
nodes:
  a: {}
steps:
  - stop: a
  - at: a
    write_file: dump.rdb
    contents:
      - {raw: REDIS0009}
      - {raw: '\x00\x04int8\xc0\x80'}
      - {raw: '\x00\x05int16\xc1\x00\x80'}
      - {raw: '\x00\x05int32\xc2\x00\x00\x00\x80'}
      - {raw: '\x00\xc0\x07\x05named'}
      - {raw: '\x00\x05len14\x40\x01v'}
      - {raw: '\x00\x05len32\x80\x00\x00\x00\x01v'}
      - {raw: '\x00\x05len64\x81\x00\x00\x00\x00\x00\x00\x00\x01v'}
      - {raw: '\x00\x03lzf\xc3\x06\x0e\x01xy\xe0\x03\x01'}
      - {raw: '\x00\x00\x00'}
      - {raw: '\xff\x00\x00\x00\x00\x00\x00\x00\x00'}
  - start: a
  - {at: a, send: MGET int8 int16 int32 7, expect: [-128, -32768, -2147483648, named]}
  - {at: a, send: MGET len14 len32 len64 lzf "", expect: [v, v, v, xyxyxyxyxyxyxy, ""]}
forbid: all
