about: Hash fields are reaped on time among others whose deadlines are months or centuries away.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: 'EVAL "local days={25,30,49,50,99,365,25550,51100} for i=1,300 do for _,k in ipairs{''large'',''small''..i} do redis.call(''hset'',k,''near''..i,1,''far''..i,1) redis.call(''hexpire'',k,days[i%8+1]*86400+i,''fields'',1,''far''..i) redis.call(''hpexpire'',k,1000+i*7%500,''fields'',1,''near''..i) end end" 0'}
  - sleep: 5s
  - {at: a, send: HLEN large, expect: 300}
  - {at: a, send: HLEN small1, expect: 1}
  - {at: a, send: HLEN small300, expect: 1}
  - {at: a, send: HTTL large FIELDS 1 far7, expect: [{min: 4415039000}]}
forbid: all
