about: A command that meets an expired key announces the expiry, in the key's database, before its own event.
needs: redis-7
nodes:
  a: {}
config: {notify-keyspace-events: EAnm}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SELECT 3, expect: OK}
  - {at: a, send: SET written v PX 50, expect: OK}
  - {at: a, send: SET read v PX 50, expect: OK}
  - {at: a, send: SET deleted v PX 50, expect: OK}
  - sleep: 100ms
  - {at: a, client: ear, send: PSUBSCRIBE __keyevent@*}
  - {at: a, send: APPEND written w, expect: 1}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@3__:expired", written]}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@3__:new", written]}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@3__:append", written]}
  - {at: a, send: DEL deleted, expect: 0}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@3__:expired", deleted]}
  - {at: a, send: GET read, expect: null}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@3__:expired", read]}
  - {at: a, client: ear, receive: [pmessage, __keyevent@*, "__keyevent@3__:keymiss", read]}
forbid: all
