# The examples in docs/examples, on the real libraries, and the Node helper that they use.

EXAMPLES := docs/examples
NODE_BIN := $(EXAMPLES)/node_modules/.bin
EXAMPLE_PATH := PATH='$(abspath $(BUILD))':"$$PATH"
# Debian's redis-check-rdb is the server under another name.
EXAMPLE_SERVER ?= $(BUILD)/redis-server

$(EXAMPLES)/node_modules: $(EXAMPLES)/package-lock.json
	@scripts/install-packages examples
	cd $(EXAMPLES) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

.PHONY: example-tools test-examples lint-examples
example-tools: all $(EXAMPLES)/node_modules
	@scripts/install-packages examples
	ln -sf "$$(command -v redis-check-rdb)" $(BUILD)/redis-server

# Node's files run side by side, as its test runner has them do on a machine with many cores.
test-examples: example-tools ## Run the examples on real Redis, or on EXAMPLE_SERVER
	$(EXAMPLE_PATH) PYTHONPATH=integrations/pytest lapse up --server $(EXAMPLE_SERVER) -- \
		/usr/bin/python3 -B -m pytest -q -p no:cacheprovider -p pytest_lapse --ignore $(EXAMPLES)/node_modules $(EXAMPLES)
	$(EXAMPLE_PATH) lapse up --server $(EXAMPLE_SERVER) -- sh -c 'ls $(EXAMPLES)/*.test.js | xargs -P 4 -n 1 node'
	$(EXAMPLE_PATH) lapse up -- sh -ec 'cd $(EXAMPLES); node delayed-jobs.test.js; node client-cache.test.js'
	$(EXAMPLE_PATH) lapse up --server $(EXAMPLE_SERVER) --sentinels 3 -- node $(EXAMPLES)/sentinel.js
	$(EXAMPLE_PATH) lapse up --server $(EXAMPLE_SERVER) --shards 3 -- node $(EXAMPLES)/cluster.js
	$(EXAMPLE_PATH) $(NODE_BIN)/jest --config '{"rootDir": "tests/system/application"}' >$(BUILD)/jest.log 2>&1 || true
	grep 'double-lock is forbidden' $(BUILD)/jest.log && grep '1 failed, 1 passed' $(BUILD)/jest.log

lint: lint-examples
lint-examples: $(EXAMPLES)/node_modules
	$(Q)NODE_PATH=/usr/share/nodejs eslint --format unix --no-eslintrc --config integrations/node/.eslintrc.json \
		integrations/node/index.js $(EXAMPLES)/*.js tests/system/application/*.js
	$(Q)$(NODE_BIN)/tsc --project $(EXAMPLES)/jsconfig.json

SOAK_SECONDS ?= 600
SOAKS := soak-redis-py soak-rq soak-redlock soak-rate-limiter soak-bullmq soak-node-redis
soak-redis-py: LOAD := /usr/bin/python3 -B $(EXAMPLES)/load.py lock
soak-rq: LOAD := /usr/bin/python3 -B $(EXAMPLES)/load.py queue
soak-redlock: LOAD := node $(EXAMPLES)/load.js lock
soak-rate-limiter: LOAD := node $(EXAMPLES)/load.js limiter
soak-bullmq: LOAD := node $(EXAMPLES)/load.js queue
soak-node-redis: LOAD := node $(EXAMPLES)/load.js cache

.PHONY: soak-examples $(SOAKS)
soak-examples: $(SOAKS) ## Ten minutes of each library, which must give no finding and be 99% judged
$(SOAKS): example-tools
	$(BUILD)/lapse up --server $(EXAMPLE_SERVER) --forbid all --out $(BUILD)/$@ -- $(LOAD) $(SOAK_SECONDS)
	jq --exit-status '([.unjudged[]] | add // 0) * 100 < .judged' $(BUILD)/$@/result.json
