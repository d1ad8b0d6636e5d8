about: A consumer group reads two of three entries, and its replica knows how far it got.
needs: redis-7
nodes: {a: {}, b: {replicaof: a}}
steps:
  - {at: a, send: XADD orders 1-1 n 1}
  - {at: a, send: XADD orders 2-1 n 2}
  - {at: a, send: XADD orders 3-1 n 3}
  - {at: a, send: XGROUP CREATE orders packers 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP packers ann COUNT 2 STREAMS orders >}
  - sync: [b]
  - at: b
    send: XINFO GROUPS orders
    expect: [[name, packers, consumers, 1, pending, 2, last-delivered-id, 2-1, entries-read, 2, lag, 1]]
