about: A replica with a slow link hides a key until its primary's deletion arrives.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET session alice PX 1000}
  - {at: a, send: SET session:other bob}
  - sync: [b]
  - link: {from: a, to: b, delay: 2s}
  - sleep: 1.5s
  - {at: b, send: GET session, expect: null}
  - {at: b, send: GET session, expect: alice, may_fail: true}
  - {at: b, send: GET session:other, expect: bob, may_fail: true}
  - sleep: 2s
