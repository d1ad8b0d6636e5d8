about: dynamic-hz never lowers hz on an idle server; it only raises it when there are many clients.
nodes:
  a: {}
config: {expire-engine: sampling, dynamic-hz: yes, hz: 1}
steps:
  - sleep: 1.5s
  - {at: a, info: hz, expect: 1}
  - workload: {kind: session, clients: 250, rate: 500, for: 5s}
  - {at: a, info: configured_hz, expect: 1}
  - {at: a, info: hz, expect: 2, within: 5s}
forbid: all
