about: A key that expires while its slot is moving is asked for on the new owner, and does not travel with the others.
topology: cluster
nodes:
  a: {}
  b: {}
variants:
  left-to-commands: {}
  reaped: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, only: left-to-commands}
  - {at: a, send: "SET {b}:read v PX 500", expect: OK}
  - {at: a, send: "SET {b}:unread v PX 500", expect: OK}
  - {at: a, send: "SET {b}:long v EX 600", expect: OK}
  - move_slot: {key: "{b}", to: b, finish: false}
  - sleep: 1s
  - {at: a, send: DBSIZE, expect: 3, only: left-to-commands}
  - {at: a, send: DBSIZE, expect: 1, within: 10s, only: reaped}
  - say: a cannot tell a key that has expired from one that has moved.
    at: a
    send: "GET {b}:read"
    expect: {error: ASK}
    within: 1s
  - {at: b, send: ASKING}
  - {at: b, send: "GET {b}:read", expect: null}
  - move_slot: {key: "{b}", to: b}
  - {at: b, send: DBSIZE, expect: 1}
  - {at: b, send: "TTL {b}:long", expect: {min: 500, max: 599}}
anomalies: []
