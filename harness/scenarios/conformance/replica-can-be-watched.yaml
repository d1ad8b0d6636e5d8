about: A replica answers an operator's monitoring commands in every state of its link.
needs: redis-7
nodes:
  b: {}
steps:
  # In the handshake.
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, send: INFO everything, expect: {contains: connected_slaves}}
  - {at: b, send: ROLE, expect: {contains: slave}}
  - {at: b, send: CLIENT LIST, expect: {contains: flags=N}}
  - {at: b, send: 'CLIENT KILL ADDR 127.0.0.1:1', expect: 0}
  # Before the snapshot.
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 0\r\n'}}
  - {at: b, info: master_sync_in_progress, expect: 1, within: 10s}
  - {at: b, send: INFO everything, expect: {contains: connected_slaves}}
  - {at: b, send: ROLE, expect: {contains: slave}}
  - {at: b, send: CLIENT LIST, expect: {contains: flags=N}}
  - {at: b, send: 'CLIENT KILL ADDR 127.0.0.1:1', expect: 0}
  # Linked.
  - {at: b, as: primary, tell: {rdb: ''}}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, send: INFO everything, expect: {contains: connected_slaves}}
  - {at: b, send: ROLE, expect: {contains: slave}}
  - {at: b, send: CLIENT LIST, expect: {contains: flags=N}}
  - {at: b, send: 'CLIENT KILL ADDR 127.0.0.1:1', expect: 0}
  # Just cut off.
  - {hang_up: b, as: primary}
  - {at: b, info: master_link_status, expect: down, within: 10s}
  - {at: b, send: INFO everything, expect: {contains: connected_slaves}}
  - {at: b, send: ROLE, expect: {contains: slave}}
  - {at: b, send: CLIENT LIST, expect: {contains: flags=N}}
  - {at: b, send: 'CLIENT KILL ADDR 127.0.0.1:1', expect: 0}
  # With a primary that is not there.
  - {at: b, send: REPLICAOF 127.0.0.1 0, expect: OK}
  - {at: b, send: INFO everything, expect: {contains: connected_slaves}}
  - {at: b, send: ROLE, expect: {contains: slave}}
  - {at: b, send: CLIENT LIST, expect: {contains: flags=N}}
  - {at: b, send: 'CLIENT KILL ADDR 127.0.0.1:1', expect: 0}
  - {at: b, send: CLIENT KILL TYPE master, expect: 0}
