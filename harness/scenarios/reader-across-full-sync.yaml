about: A client waits on a replica for a stream entry, which then comes in a full sync. It must be woken.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-backlog-size: 16kb, repl-diskless-sync-delay: 0}
steps:
  - partition: [a, b]
  - {at: a, send: CLIENT KILL TYPE replica}
  - {at: b, client: reader, send: XREAD BLOCK 0 STREAMS feed 0, wait: false}
  - {at: a, send: XADD feed 1-1 n 1}
  - fill: {at: a, keys: 100, size: 1kb, fixed: true}
    say: The replica falls out of the backlog
  - heal: all
  - sync: all
  - {at: a, info: sync_full, expect: 2}
  - {at: b, client: reader, receive: [[feed, [[1-1, [n, 1]]]]], within: 3s}
anomalies: []
