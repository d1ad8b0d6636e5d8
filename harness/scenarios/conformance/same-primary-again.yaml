about: Naming the present primary again changes nothing, and a demotion ends a WAIT.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - follow: {b: a}
  - {at: b, send: HELLO 2, expect: {contains: replica}}
  - {at: a, send: SET k v, expect: OK}
  - sync: [b]
  - {at: a, info: sync_full, expect: 1}
  - {at: a, info: sync_partial_ok, expect: 0}
  - {at: a, info: total_net_repl_output_bytes, expect: {min: 27}}
  - {at: b, info: total_net_repl_input_bytes, expect: {min: 27}}
  - {at: b, send: SLAVEOF NO ONE, expect: OK}
  - {at: b, info: role, expect: master}
  - {at: b, info: master_host, expect: null}
  - {at: a, send: SET k w, expect: OK}
  - {at: a, client: waiter, send: WAIT 5 0, wait: false}
  - follow: {a: b}
  - {at: a, client: waiter, receive: {error: UNBLOCKED}}
anomalies: [lost-write]
