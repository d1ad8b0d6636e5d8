about: Thousands of hash fields that fall due together are reaped within seconds.
needs: field-ttls
nodes:
  a: {}
config: {expire-engine: sampling}
steps:
  - {at: a, send: 'EVAL "for i=1,6000 do redis.call(''hset'',KEYS[1],i,1) redis.call(''hpexpire'',KEYS[1],1000,''fields'',1,i) end" 1 h'}
  - {at: a, send: DBSIZE, expect: 0, within: 8s}
forbid: all
