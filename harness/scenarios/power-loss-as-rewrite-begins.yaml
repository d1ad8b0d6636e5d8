about: The power goes just as a rewrite begins. The node must start again, with the write that WAITAOF vouched for.
nodes:
  a: {}
config: {appendonly: yes, save: ''}
# The first WAITAOF of each round leaves a second until the next sync. Whether the power goes before
# the rewrite's own sync is up to the seed, so there are several rounds.
steps:
  - {at: a, send: SET k 0}
  - {at: a, send: WAITAOF 1 0 2000}
  - {at: a, send: SET k 1}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, send: WAITAOF 1 0 2000}
  - power_loss: a
  - start: a
  - {at: a, send: GET k}
  - {at: a, send: SET k 0}
  - {at: a, send: WAITAOF 1 0 2000}
  - {at: a, send: SET k 2}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, send: WAITAOF 1 0 2000}
  - power_loss: a
  - start: a
  - {at: a, send: GET k}
  - {at: a, send: SET k 0}
  - {at: a, send: WAITAOF 1 0 2000}
  - {at: a, send: SET k 3}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, send: WAITAOF 1 0 2000}
  - power_loss: a
  - start: a
  - {at: a, send: GET k}
  - {at: a, send: SET k 0}
  - {at: a, send: WAITAOF 1 0 2000}
  - {at: a, send: SET k 4}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, send: WAITAOF 1 0 2000}
  - power_loss: a
  - start: a
  - {at: a, send: GET k}
  - {at: a, send: SET k 0}
  - {at: a, send: WAITAOF 1 0 2000}
  - {at: a, send: SET k 5}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, send: WAITAOF 1 0 2000}
  - power_loss: a
  - start: a
  - {at: a, send: GET k}
