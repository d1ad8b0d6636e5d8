about: <script>document.title = 1337</script>
nodes:
  a: {}
  b: {replicaof: a, clock: +5s}
steps:
  - {at: a, send: [SET, "</script><!--<img src=x onerror=document.title=1337>\\", "</script><!--<img src=x onerror=document.title=1337>\\", NX, PX, 4000]}
  - {at: a, send: 'SET "\xff\x00" "\xe2\x80\xa8"'}
  - sync: [b]
  - promote: b
  - {at: b, send: [SET, "</script><!--<img src=x onerror=document.title=1337>\\", bob, NX, PX, 4000], say: <img src=x>}
