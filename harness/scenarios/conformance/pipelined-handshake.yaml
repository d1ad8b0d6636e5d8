about: A replica that sends its whole handshake at once gets every reply, in order.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: [PING, REPLCONF listening-port 6001, REPLCONF capa psync2, 'PSYNC ? -1']}
  - {at: a, as: replica, hear: PONG}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, hear: {any: [{contains: FULLRESYNC}, {error: ERR}]}}
