about: A clock step puts a Sentinel into TILT for 30 s, and a failover that needs its opinion waits that long.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
sentinels: 3
# A Sentinel that leaves TILT promotes no replica whose link has been down for ten times this.
config: {sentinel-down-after-milliseconds: 5000}
variants:
  quorum-2: {sentinel-quorum: 2}
  quorum-1: {sentinel-quorum: 1}
steps:
  - {at: a, send: SET before v, expect: OK}
  - sync: [b]
  - clock: {s2: +5s, s3: +5s}
  - {at: s2, info: sentinel_tilt, expect: 1, within: 5s}
  - {at: s3, info: sentinel_tilt, expect: 1, within: 5s}
  - kill: a
  - say: Only s1 will say that a is down, which is not a quorum of two.
    sleep: 20s
    only: quorum-2
  - {at: b, info: role, expect: slave, only: quorum-2}
  - {at: b, info: role, expect: master, within: 60s, only: quorum-2}
  - say: A quorum of one is enough to call an election, and Sentinels in TILT still vote.
    at: b
    info: role
    expect: master
    within: 20s
    only: quorum-1
  - {at: b, send: SET after v, expect: OK}
