about: An approximate trim that also drops references must leave the same entries on the replica.
nodes: {a: {}, b: {replicaof: a}}
steps:
  - {at: a, send: XADD s 1-1 n 1}
  - {at: a, send: XADD s 2-1 n 2}
  - {at: a, send: XADD s 3-1 n 3}
  - {at: a, send: XTRIM s MINID ~ 3-1 DELREF}
  - sync: [b]
forbid: all
