# Each folder named here is one Criterion program. tests/support is linked into all of them.

TEST_SUITES := $(notdir $(wildcard tests/unit tests/system tests/interop))

# Criterion's macros do not pass the strict warnings.
$(BUILD)/obj/tests/%.o: WARNINGS := -Wall -Wextra

define test_suite
$(BUILD)/tests/$(1): $(call objects_of,$(call sources_in,tests/$(1))) $(TEST_SUPPORT) $(LIBRARY)
	$$(call say,LINK,$$@)
	@mkdir -p $$(@D)
	$(Q)$$(LINK) $$(filter %.o,$$^) $(LIBRARY) $(LIBRARY_LDLIBS) -lcriterion -o $$@

.PHONY: test-$(1)
test-$(1): $(BUILD)/tests/$(1) $(if $(filter-out unit,$(1)),all)
	LAPSE_BUILD=$(abspath $(BUILD)) $$< $(if $(ONLY),--filter '$(ONLY)')
endef
$(foreach suite,$(TEST_SUITES),$(eval $(call test_suite,$(suite))))

$(BUILD)/tests/unit: $(call objects_of,$(filter-out %/main.c,$(call sources_in,tests/fuzz)))

.PHONY: test test-programs
test-programs: all $(TEST_SUITES:%=$(BUILD)/tests/%)

test: ## Install what is missing, build, and run every test (or test-unit ONLY='suite/*')
	@scripts/install-packages build test
	@$(MAKE) test-programs
	@$(foreach suite,$(TEST_SUITES),$(MAKE) test-$(suite) &&) true

.PHONY: test-install
test-install: ## Install the last commit from a clone and as a Debian package, and use both
	@scripts/install-packages build deb install
	+tests/install/run

.PHONY: repeat
repeat: ## Run 200 of the explorer's plans twice on each real server, and compare the histories
	@LAPSE_SEEDS=200 $(MAKE) test-system ONLY='repeat/*'

# Kvrocks is not in Debian, and is too large for every run of the tests.
KVROCKS ?= $(abspath build/kvrocks/bin/kvrocks)

$(abspath build/kvrocks/bin/kvrocks):
	micromamba create --quiet --yes --prefix $(abspath build/kvrocks) --channel conda-forge kvrocks=2.14

.PHONY: test-kvrocks
test-kvrocks: $(KVROCKS) ## Run some scenarios on Kvrocks, from conda-forge or KVROCKS=PATH
	LAPSE_KVROCKS=$(KVROCKS) $(MAKE) test-interop ONLY='kvrocks/*'
