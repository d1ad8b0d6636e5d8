about: A key that is renamed, moved or copied onto itself keeps its value and its deadline.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET k v EXAT 4102444800, expect: OK}
  - {at: a, send: RENAME k k, expect: OK}
  - {at: a, send: RENAMENX k k, expect: 0}
  - {at: a, send: MOVE k 0, expect: {error: ERR}}
  - {at: a, send: MOVE k 99, expect: {error: ERR}}
  - {at: a, send: COPY k k REPLACE, expect: {error: ERR}}
  - {at: a, send: COPY k k DB 99, expect: {error: ERR}}
  - {at: a, send: COPY k k DB 1, expect: 1}
  - {at: a, send: SWAPDB 0 0, expect: OK}
  - {at: a, send: SWAPDB 0 99, expect: {error: ERR}}
  - {at: a, send: FLUSHALL LATER, expect: {error: ERR}}
  - {at: a, send: FLUSHDB ASYNC SYNC, expect: {error: ERR}}
  - {at: a, send: GET k, expect: v}
  - {at: a, send: EXPIRETIME k, expect: 4102444800}
forbid: all
