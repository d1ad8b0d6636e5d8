about: An approximate trim removes as much after a restart as before it, under a node size that is not the default.
needs: rdb
nodes:
  a: {}
config: {stream-node-max-entries: 10}
steps:
  - {at: a, send: 'EVAL "for i=1,80 do redis.call(''xadd'',KEYS[1],i..''-1'',''f'',''v'') end" 1 log'}
  - {at: a, send: SAVE, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: 'XTRIM log MAXLEN ~ 20', expect: 60}
forbid: all
