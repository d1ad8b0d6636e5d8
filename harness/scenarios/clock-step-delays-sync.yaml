about: With one sync a second, a write must survive a power loss seconds later, also after the clock has stepped back.
nodes:
  a: {}
config: {appendonly: yes, save: ''}
# Whether a power loss takes what was not synced is up to the seed, so there are two rounds.
steps:
  - clock: {a: -1m}
  - {at: a, send: SET k 1}
  - sleep: 5s
  - power_loss: a
  - start: a
  - {at: a, send: GET k, expect: 1}
  - clock: {a: -2m}
  - {at: a, send: SET k 2}
  - sleep: 5s
  - power_loss: a
  - start: a
  - {at: a, send: GET k, expect: 2}
forbid: all
