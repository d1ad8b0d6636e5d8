about: A stream with large entries and many consumers survives DUMP and RESTORE, and a restart.
needs: redis-7
nodes:
  a: {}
config: {rdbcompression: "no"}
steps:
  - {at: a, send: 'EVAL "for i=1,30 do redis.call(''xadd'',KEYS[1],i..''-1'',''f'',string.rep(i,15000)) end" 1 log'}
  - {at: a, send: XGROUP CREATE log crew 0, expect: OK}
  - {at: a, send: 'EVAL "for i=1,30 do redis.call(''xreadgroup'',''group'',''crew'',''c''..i,''count'',1,''streams'',KEYS[1],''>'') end" 1 log'}
  - {at: a, send: XDEL log 2-1, expect: 1}
  - {at: a, send: 'EVAL "return redis.call(''restore'',KEYS[2],0,redis.call(''dump'',KEYS[1]))" 2 log copy', expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: XLEN copy, expect: 29}
  - {at: a, send: XPENDING copy crew - + 9 c30, expect: [[30-1, c30, {min: 0}, 1]]}
forbid: all
