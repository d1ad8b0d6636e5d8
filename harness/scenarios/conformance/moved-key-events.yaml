about: A key that is renamed, copied or moved is announced, and expires under its new name and database.
needs: redis-7
nodes:
  a: {}
config: {notify-keyspace-events: Egx}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET first v PX 2000, expect: OK}
  - {at: a, client: ear, send: PSUBSCRIBE __keyevent@*}
  - {at: a, send: RENAME first second, expect: OK}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@0__:rename_from", first]}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@0__:rename_to", second]}
  - {at: a, send: COPY second third DB 2, expect: 1}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@2__:copy_to", third]}
  - {at: a, send: MOVE second 1, expect: 1}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@0__:move_from", second]}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@1__:move_to", second]}
  - {at: a, send: SWAPDB 2 0, expect: OK}
  - {at: a, send: GET third, expect: null, within: 10s}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@0__:expired", third]}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@1__:expired", second]}
forbid: all
