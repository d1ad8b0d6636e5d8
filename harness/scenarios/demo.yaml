about: A primary and two replicas go through a hidden key, a streamed deletion, a skewed clock and a failover.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: a}
steps:
  - say: 1. A replica hides an expired key, and keeps it until its primary says otherwise.
    at: a
    send: SET session:42 alice PX 1000
    expect: OK
  - sync: [b, c]
  - partition: [a, c]
  - {at: c, send: GET session:42, expect: null, within: 10s}
  - {at: c, send: DBSIZE, expect: 1}

  - say: 2. The primary reaps it and streams the deletion. b has it, and c gets it once the link heals.
    at: a
    info: expired_keys
    expect: 1
    within: 10s
  - {at: b, send: DBSIZE, expect: 0, within: 10s}
  - heal: all
  - {at: c, send: DBSIZE, expect: 0, within: 10s}
  - {at: c, info: expired_keys, expect: 0}

  - say: 3. Deadlines are absolute, so a replica whose clock is ahead hides a lock that is still held.
    clock: {b: +1m}
  - {at: a, send: SET lock alice NX EX 30, expect: OK}
  - sync: [b, c]
  - {at: b, send: GET lock, expect: null}
  - {at: c, send: GET lock, expect: alice}

  - say: 4. The primary dies and b is promoted. Now its clock decides, and the lock gets a second holder.
    kill: a
  - promote: b
  - follow: {c: b}
  - {at: b, send: SET lock bob NX EX 30, expect: OK}
  - sync: [c]
  - {at: c, send: GET lock, expect: bob}
  - {at: b, info: sync_partial_ok, expect: 1}
anomalies: [early-expiry: lock, double-lock: lock]
forbid: [late-read, lost-write, divergence]
