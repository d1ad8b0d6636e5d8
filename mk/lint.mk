# Checks that need no running program. FILES narrows them: make lint FILES='store/table.c'

FILES ?= $(sort $(shell find $(LAYERS) tests -name '*.[ch]' 2>/dev/null))
SHELL_SCRIPTS := $(shell grep -rlE '^.!/bin/(ba)?sh' .ci scripts tests)

.PHONY: lint format lint-format lint-tidy lint-warnings lint-layers lint-shell lint-python lint-script
lint: lint-format lint-tidy lint-warnings lint-layers lint-shell lint-python lint-script ## Run every static check

format: ## Format the C code in place
	$(Q)clang-format -i $(FILES)

lint-format:
	$(Q)clang-format --dry-run --Werror $(FILES)

# A third of the analyzer's usual budget for one function, which keeps CI within its half hour.
ANALYZER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=75000

lint-tidy: $(patsubst %,tidy/%,$(filter %.c,$(FILES)))
tidy/%:
	$(call say,TIDY,$*)
	$(Q)report=$$(clang-tidy --quiet $* -- $(LANGUAGE) $(ANALYZER_BUDGET) 2>&1) \
		|| { echo "$$report"; false; }

lint-warnings: $(patsubst %,warnings/%,$(filter $(SOURCES),$(FILES)))
warnings/%:
	$(Q)$(CC) $(LANGUAGE) $(WARNINGS) -Werror -O2 -c $* -o /dev/null

# Only an uninstrumented build shows which symbols the code itself asks for.
lint-layers: $(LIBRARY)
	$(Q)scripts/check-layers $(BUILD)/obj

lint-shell:
	$(Q)shellcheck $(SHELL_SCRIPTS)

# Only Debian's own Node.js looks in Debian's folder by itself.
lint-script:
	$(Q)NODE_PATH=/usr/share/nodejs eslint --format unix harness/report/assets
	$(Q)tsc --project harness/report/assets/jsconfig.json

lint-python:
	$(Q)mypy --cache-dir=$(BUILD)/mypy --disallow-untyped-defs --ignore-missing-imports tests/browser
	$(Q)flake8 tests docs integrations --extend-exclude node_modules
	$(Q)mypy --strict --cache-dir=$(BUILD)/mypy tests/bench tests/mutants
	$(Q)mypy --strict --allow-untyped-decorators --cache-dir=$(BUILD)/mypy integrations/pytest/pytest_lapse \
		tests/system/check_links.py tests/system/follow_page.py
	$(Q)mypy --cache-dir=$(BUILD)/mypy --disallow-untyped-defs --ignore-missing-imports docs/examples/*.py \
		tests/interop tests/system/application tests/system/schema_agrees.py integrations/pytest/pytest_lapse
