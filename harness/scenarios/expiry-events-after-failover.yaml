about: CONFIG SET is not replicated, so expiry events that were turned on at the primary stop at a failover.
nodes: {a: {}, b: {replicaof: a}}
steps:
  - {at: a, send: CONFIG SET notify-keyspace-events Ex}
  - {at: a, client: listener, send: SUBSCRIBE __keyevent@0__:expired}
  - {at: a, send: SET first v PX 100}
  - {at: a, client: listener, receive: [message, "__keyevent@0__:expired", first]}
  - sync: [b]
  - failover: b
  - {at: b, client: listener, send: SUBSCRIBE __keyevent@0__:expired}
  - {at: b, send: SET second v PX 100, say: "Nobody will hear of this key's end."}
  - {at: b, send: DBSIZE, expect: 0, within: 5s}
  - {at: b, send: CONFIG SET notify-keyspace-events Ex}
  - {at: b, send: SET third v PX 100}
  - {at: b, client: listener, receive: [message, "__keyevent@0__:expired", third]}
anomalies: []
