# The two programs, and the library of everything else that they and the tests link.

VARIANT ?= release

ifeq ($(VARIANT),release)
BUILD := build
CFLAGS ?= -O2 -g
ALLOCATOR := -Wl,--push-state,--no-as-needed -ljemalloc -Wl,--pop-state
else ifneq ($(filter $(VARIANT),sanitize fuzz),)
BUILD := build/$(VARIANT)
CFLAGS ?= -Og -g1
VARIANT_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Without the first, a leak in a Criterion test exits 0. The clock library is preloaded before ASan's.
export ASAN_OPTIONS := abort_on_error=1:verify_asan_link_order=0
export UBSAN_OPTIONS := print_stacktrace=1
else
$(error VARIANT must be release, sanitize or fuzz, not "$(VARIANT)")
endif

ifeq ($(VARIANT),fuzz)
CC := clang
VARIANT_FLAGS += -fsanitize=fuzzer-no-link
endif

LIBRARIES := libevent_core openssl libisal liblzf libxxhash yaml-0.1 jansson \
             lua5.1 lua5.1-bitop lua5.1-cjson
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LIBRARY_LDLIBS := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -lm

LANGUAGE := -std=c17 -D_GNU_SOURCE -I. $(LIBRARY_CFLAGS)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla \
            -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wimplicit-fallthrough
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(VARIANT_FLAGS) -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(VARIANT_FLAGS) $(LDFLAGS) -pthread -Wl,--as-needed

# Quiet unless V=1.
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $(1) $(2))

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

LAYERS := base proto store persist host primary replica server harness
SOURCES := $(call sources_in,$(LAYERS))
SCENARIO_FOLDERS := harness/scenarios harness/scenarios/conformance
SCENARIOS := $(foreach folder,$(SCENARIO_FOLDERS),$(sort $(wildcard $(folder)/*.yaml)))
LOCKSTEP_SOURCES := $(call sources_in,harness/cluster/lockstep/preload)
LIBRARY_SOURCES := $(filter-out %/main.c harness/cluster/process/preload/% $(LOCKSTEP_SOURCES),$(SOURCES))
PRELOADS := $(BUILD)/liblapse-clock.so $(BUILD)/liblapse-lockstep.so
LIBRARY := $(BUILD)/liblapse.a
TEST_SUPPORT := $(call objects_of,$(call sources_in,tests/support))

.PHONY: all
all: $(BUILD)/lapse $(BUILD)/lapse-server $(PRELOADS) ## Build the two programs

$(BUILD)/obj/%.o: %.c
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -c $< -o $@

$(BUILD)/obj/scenarios.o: $(SCENARIOS) $(SCENARIO_FOLDERS) scripts/embed-scenarios
	$(call say,EMBED,harness/scenarios)
	@mkdir -p $(@D)
	$(Q)scripts/embed-scenarios $(SCENARIOS) >$(@:.o=.c) && $(COMPILE) -c $(@:.o=.c) -o $@

REPORT_STYLE := harness/report/assets/style.css
REPORT_SCRIPTS := $(sort $(wildcard harness/report/assets/*.js))

$(BUILD)/obj/assets.o: $(REPORT_STYLE) $(REPORT_SCRIPTS) harness/report/assets scripts/embed-text
	$(call say,EMBED,harness/report/assets)
	@mkdir -p $(@D)
	$(Q){ scripts/embed-text report_style $(REPORT_STYLE) && \
		scripts/embed-text report_script $(REPORT_SCRIPTS); } >$(@:.o=.c) && $(COMPILE) -c $(@:.o=.c) -o $@

# It is loaded into other people's servers, so it is never instrumented.
$(BUILD)/liblapse-clock.so: harness/cluster/process/preload/clock.c harness/cluster/process/clock_page.h
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC $< -o $@

# So is this one. It defines the calls that fortifying would turn into inline functions.
$(call objects_of,$(LOCKSTEP_SOURCES)): VARIANT_FLAGS := -fPIC -fvisibility=hidden \
	-ftls-model=initial-exec -U_FORTIFY_SOURCE
$(BUILD)/liblapse-lockstep.so: $(call objects_of,$(LOCKSTEP_SOURCES))
	$(call say,LINK,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,now,-z,defs $^ -o $@

# A thin archive, as object names repeat across folders. Depending on the folders rebuilds it
# when a source is removed.
$(LIBRARY): $(BUILD)/obj/scenarios.o $(BUILD)/obj/assets.o $(call objects_of,$(LIBRARY_SOURCES)) $(sort $(dir $(LIBRARY_SOURCES)))
	$(Q)rm -f $@ && $(AR) rcsT $@ $(filter %.o,$^)

$(BUILD)/lapse-server: $(BUILD)/obj/server/main.o $(LIBRARY)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(LIBRARY_LDLIBS) $(ALLOCATOR) -o $@

# Taking the whole archive makes a name that is defined twice an error, not a silent choice.
$(BUILD)/lapse: $(BUILD)/obj/harness/main.o $(LIBRARY)
	$(call say,LINK,$@)
	$(Q)$(LINK) $< -Wl,--whole-archive $(LIBRARY) -Wl,--no-whole-archive $(LIBRARY_LDLIBS) \
		$(ALLOCATOR) -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
