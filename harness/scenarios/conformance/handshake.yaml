about: A replica signs in as masteruser, announces its address and abilities, and bears options that are refused.
needs: redis-7
nodes:
  b: {}
config: {replica-announce-ip: 127.0.0.9}
steps:
  - {at: b, send: CONFIG SET masteruser copier masterauth "open sesame" replica-announce-port 6001, expect: OK}
  - {at: b, as: primary, hear: [AUTH, copier, open sesame], skip: true}
  - {at: b, as: primary, hear: [REPLCONF, listening-port, 6001], skip: true}
  - {at: b, as: primary, hear: {contains: psync2}, skip: true}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '-LOADING not yet\r\n'}}
  - {at: b, as: primary, hear: [REPLCONF, ip-address, 127.0.0.9], skip: true}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '-NOMASTERLINK not yet\r\n'}}
  - {at: b, info: master_link_down_since_seconds, expect: -1}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
