about: While writes are paused, a primary holds PUBLISH and hides expired keys without reaping them, so its offset stands still.
nodes:
  a: {}
steps:
  - {at: a, send: SET k v PX 1000, expect: OK}
  - {at: a, send: CLIENT PAUSE 60000 WRITE, expect: OK}
  - {at: a, send: GET k, expect: null, within: 5s}
  - {at: a, send: DBSIZE, expect: 1}
  - {at: a, client: writer, send: PUBLISH news hello, wait: false}
  - sleep: 100ms
  - {at: a, client: reader, send: SUBSCRIBE news}
  - {at: a, send: CLIENT UNPAUSE, expect: OK}
  - {at: a, client: writer, receive: 1}
  - {at: a, send: DBSIZE, expect: 0, within: 5s}
forbid: all
