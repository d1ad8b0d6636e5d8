about: A replica does not close its primary's link by the timeout for idle clients.
needs: redis-7
nodes:
  b: {}
config: {timeout: 1}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - sleep: 3s
  - {at: b, as: primary, tell: SET k v}
  - {at: b, send: GET k, expect: v, within: 2s}
