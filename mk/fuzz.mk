# libFuzzer on every parser, and on what scripts can call. Inputs that once failed are in tests/fixtures/fuzz, where the unit
# tests feed them again.

FUZZ_TARGETS ?= resp upstream rdb aof config script scenario history
FUZZ_SECONDS ?= 600

$(BUILD)/fuzzer: $(call objects_of,$(call sources_in,tests/fuzz)) $(TEST_SUPPORT) $(LIBRARY)
	$(call say,LINK,$@)
	$(Q)$(LINK) -fsanitize=fuzzer $^ $(LIBRARY_LDLIBS) -lcriterion -o $@

.PHONY: fuzz
fuzz: all ## Fuzz each of FUZZ_TARGETS for FUZZ_SECONDS, under ASan and UBSan
	@scripts/install-packages build test fuzz
	@$(MAKE) VARIANT=fuzz $(FUZZ_TARGETS:%=fuzz/%)

fuzz/%: $(BUILD)/fuzzer
	scripts/fuzz $* $(FUZZ_SECONDS)
