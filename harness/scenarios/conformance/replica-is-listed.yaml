about: A primary lists a replica by the address that it announces, with the highest offset that it has acknowledged.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: REPLCONF listening-port 6001}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: REPLCONF ip-address 127.0.0.9}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: REPLCONF unheard-of 1}
  - {at: a, as: replica, hear: {error: ERR}}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, as: replica, hear: [SET, k, v]}
  - {at: a, as: replica, tell: [REPLCONF ACK 20, REPLCONF ACK 10]}
  - {at: a, info: slave0, expect: {contains: 'ip=127.0.0.9,port=6001,state=online,offset=20,'}, within: 10s}
  - {at: a, send: ROLE, expect: [master, {min: 27}, [[127.0.0.9, 6001, 20]]]}
  - {at: a, as: replica, hear: null, within: 2s}
  - {at: a, info: slave0, expect: {not: {contains: lag=0}}}
  - {at: a, send: CLIENT LIST TYPE replica, expect: {contains: flags=S}}
  - {at: a, send: 'CLIENT KILL ADDR 127.0.0.9:6001', expect: 0}
  - {at: a, send: CLIENT KILL TYPE normal, expect: {min: 0}}
  - {at: a, info: connected_slaves, expect: 1}
  - {at: a, send: CLIENT KILL TYPE replica, expect: 1}
  - {at: a, as: replica, hear: {error: CLOSED}}
