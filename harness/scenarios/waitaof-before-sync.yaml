about: A write that WAITAOF has vouched for must survive a power loss, also with one sync a second.
nodes:
  a: {}
config: {appendonly: yes, save: ''}
# Whether a power loss takes what was not synced is up to the seed, so there are two rounds.
steps:
  - {at: a, send: SET k 0}
  - {at: a, send: SET k 1}
  - sleep: 200ms
  - {at: a, send: WAITAOF 1 0 2000, expect: [1, 0]}
  - power_loss: a
  - start: a
  - {at: a, send: GET k, expect: 1}
  - {at: a, send: SET k 0}
  - {at: a, send: SET k 2}
  - sleep: 200ms
  - {at: a, send: WAITAOF 1 0 2000, expect: [1, 0]}
  - power_loss: a
  - start: a
  - {at: a, send: GET k, expect: 2}
