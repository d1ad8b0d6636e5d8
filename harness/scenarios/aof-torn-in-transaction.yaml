about: A crash tears the AOF inside a transaction. Writes that follow the recovery must survive the next restart.
nodes:
  a: {}
config: {appendonly: yes, save: ''}
steps:
  - disk: {a: short_writes}
  # The pause holds the script back until the kill is ready for it.
  - {at: a, send: CLIENT PAUSE 200 WRITE, expect: OK}
  - at: a
    client: torn
    send: [EVAL, "redis.call('SET', 'x', 1) redis.call('SET', 'y', string.rep('v', 9999))", 0]
    wait: false
  - {kill: a, after_disk_calls: 1}
  - disk: {a: ok}
  - start: a
  - {at: a, send: SET after v, expect: OK}
  - sleep: 15s
  - stop: a
  - start: a
  - {at: a, send: GET after, expect: v}
