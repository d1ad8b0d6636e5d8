about: Keys are reaped on time among others whose deadlines are months or centuries away.
needs: redis-7
nodes:
  a: {}
steps:
  # 25 and 50 days are where milliseconds outgrow 31 and 32 bits, and 70 and 140 years where seconds do.
  - {at: a, send: 'EVAL "local days={25,30,49,50,99,365,25550,51100} for i=1,400 do redis.call(''set'',''near''..i,1,''px'',1000+i*7%500) redis.call(''set'',''far''..i,1,''ex'',days[i%8+1]*86400+i) end" 0'}
  - {at: a, info: expired_keys, expect: 400, within: 8s}
  - {at: a, send: DBSIZE, expect: 400}
  - {at: a, send: TTL far7, expect: {min: 4415039000}}
forbid: all
