about: A compressed value loads whole, wherever its repeats end, and however far back they begin.
needs: rdb
nodes:
  a: {}
steps:
  - {at: a, send: 'EVAL "for n=1,600 do redis.call(''set'',''run''..n,string.rep(''x'',n)..''0123456789abcdefghijklmno'') end" 0'}
  - {at: a, send: 'EVAL "for n=8160,8210 do redis.call(''set'',''far''..n,''0123456789''..string.rep(''x'',n)..''0123456789'') end" 0'}
  - {at: a, send: SAVE, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: 'EVAL "for n=1,600 do if redis.call(''get'',''run''..n) ~= string.rep(''x'',n)..''0123456789abcdefghijklmno'' then return n end end" 0', expect: null}
  - {at: a, send: 'EVAL "for n=8160,8210 do if redis.call(''get'',''far''..n) ~= ''0123456789''..string.rep(''x'',n)..''0123456789'' then return n end end" 0', expect: null}
forbid: all
