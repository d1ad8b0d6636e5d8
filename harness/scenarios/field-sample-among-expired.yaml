about: A hash has one live field among many that have expired but are still stored. HRANDFIELD must find it every time.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0}
  - {at: a, send: HSET h live 1, expect: 1}
  - {at: a, send: "EVAL \"for i=1,500 do redis.call('hset',KEYS[1],i,i) redis.call('hpexpire',KEYS[1],200,'fields',1,i) end\" 1 h"}
  - sleep: 1s
  - {at: a, send: HRANDFIELD h 2, expect: [live]}
  - {at: a, send: HRANDFIELD h 2, expect: [live]}
  - {at: a, send: HRANDFIELD h 2, expect: [live]}
  - {at: a, send: HRANDFIELD h 2, expect: [live]}
anomalies: []
