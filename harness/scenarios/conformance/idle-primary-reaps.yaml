about: With no client to wake it, a primary reaps each key soon after its deadline, in whatever order they were set.
needs: simulator
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
sample_every: 1h
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET late v PX 900, expect: OK}
  - {at: a, send: SET early v PX 100, expect: OK}
  - {at: a, as: replica, hear: {contains: late}}
  - {at: a, as: replica, hear: {contains: early}}
  - {at: a, as: replica, hear: [{any: [DEL, UNLINK]}, early], within: 350ms}
  - {at: a, as: replica, hear: null, within: 400ms}
  - {at: a, as: replica, hear: [{any: [DEL, UNLINK]}, late], within: 650ms}
