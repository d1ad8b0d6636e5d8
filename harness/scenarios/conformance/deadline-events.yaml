about: Each command that sets or clears a deadline announces that, and one that changes nothing is silent.
needs: redis-7
nodes:
  a: {}
config: {notify-keyspace-events: Kg$x}
steps:
  - {at: a, client: ear, send: SUBSCRIBE __keyspace@0__:k}
  - {at: a, send: SET k v EX 100, expect: OK}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:k", set]}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:k", expire]}
  - {at: a, send: EXPIRE k 100 NX, expect: 0}
  - {at: a, send: GETEX k, expect: v}
  - {at: a, send: PERSIST k, expect: 1}
  - {at: a, client: ear, receive: {contains: persist}}
  - {at: a, send: PERSIST k, expect: 0}
  - {at: a, send: GETEX k PERSIST, expect: v}
  - {at: a, send: GETEX k EX 100, expect: v}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:k", expire]}
  - {at: a, send: SET k v KEEPTTL, expect: OK}
  - {at: a, client: ear, receive: {contains: set}}
  - {at: a, send: GETEX k PERSIST, expect: v}
  - {at: a, client: ear, receive: {contains: persist}}
  - {at: a, send: SETEX k 100 v, expect: OK}
  - {at: a, client: ear, receive: {contains: set}}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:k", expire]}
  - {at: a, send: GETDEL k, expect: v}
  - {at: a, client: ear, receive: {contains: del}}
  - {at: a, send: RESTORE k 100 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b", expect: OK}
  - {at: a, client: ear, receive: {contains: restore}}
  - {at: a, client: ear, receive: {contains: expired}}
forbid: all
