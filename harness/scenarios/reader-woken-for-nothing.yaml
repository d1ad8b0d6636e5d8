about: An entry that is trimmed as it is added does not wake a reader, who goes on waiting for the next.
nodes:
  a: {}
steps:
  - {at: a, client: reader, send: XREAD BLOCK 0 STREAMS feed $, wait: false}
  - {at: a, info: blocked_clients, expect: 1, within: 2s, may_fail: true} # Kvrocks does not count it
  - {at: a, send: XADD feed MAXLEN 0 1-1 n 1, expect: 1-1}
  - {at: a, send: XADD feed 2-1 n 2, expect: 2-1}
  - {at: a, client: reader, receive: [[feed, [[2-1, [n, "2"]]]]]}
forbid: all
