about: Only the classes and channels that notify-keyspace-events names are published.
nodes:
  a: {}
config: {notify-keyspace-events: ""}
steps:
  - {at: a, client: ear, send: PSUBSCRIBE __key*}
  - {at: a, send: CONFIG SET notify-keyspace-events x, expect: OK}
  - {at: a, send: SET no-channel v PX 10, expect: OK}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - {at: a, send: CONFIG SET notify-keyspace-events KEe, expect: OK}
  - {at: a, send: SET other-class v PX 10, expect: OK}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - {at: a, send: CONFIG SET notify-keyspace-events Ex, expect: OK}
  - {at: a, send: SET by-event v PX 10, expect: OK}
  - {at: a, client: ear, receive: [pmessage, __key*, "__keyevent@0__:expired", by-event]}
  - {at: a, send: CONFIG SET notify-keyspace-events Kx, expect: OK}
  - {at: a, send: SET by-key v PX 10, expect: OK}
  - {at: a, client: ear, receive: [pmessage, __key*, "__keyspace@0__:by-key", expired]}
  - {at: a, send: CONFIG SET notify-keyspace-events EA, expect: OK}
  - {at: a, send: GET missing, expect: null}
  - {at: a, send: SET last v, expect: OK}
  - {at: a, client: ear, receive: [pmessage, __key*, "__keyevent@0__:set", last]}
forbid: all
