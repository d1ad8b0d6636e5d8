name: Redis by flags
like: redis
version: 7.0
command: redis-server {flags}
catch_up: marker
lacks:
  commands: [DEBUG, CLIENT PAUSE]
  directives: [append*]
