about: LATENCY names the expiry cycle that held the server up.
needs: timings
nodes:
  a: {}
config: {expire-engine: sampling}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: 'EVAL "for i=1,30000 do redis.call(''set'',i,1,''px'',1000) end" 0'}
  - sleep: 1500ms
  - {at: a, send: CONFIG SET latency-monitor-threshold 1, expect: OK}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - {at: a, send: LATENCY LATEST, expect: {contains: expire-cycle}}
forbid: all
