# The two programs, and the library of everything else that they and the tests link.

VARIANT ?= release

ifeq ($(VARIANT),release)
BUILD := build
CFLAGS ?= -O2 -g
ALLOCATOR := -Wl,--push-state,--no-as-needed -ljemalloc -Wl,--pop-state
else ifeq ($(VARIANT),sanitize)
BUILD := build/sanitize
CFLAGS ?= -Og -g1
VARIANT_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Without this, a leak in a Criterion test exits 0.
export ASAN_OPTIONS := abort_on_error=1
export UBSAN_OPTIONS := print_stacktrace=1
else
$(error VARIANT must be release or sanitize, not "$(VARIANT)")
endif

LIBRARIES := libevent_core openssl libisal liblzf libxxhash yaml-0.1 jansson \
             lua5.1 lua5.1-cjson lua5.1-bitop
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

LAYERS := base proto store persist primary replica server harness
SOURCES := $(call sources_in,$(LAYERS))
MAINS := $(filter server/main.c harness/main.c,$(SOURCES))
LIBRARY_SOURCES := $(filter-out $(MAINS) harness/process/preload/%,$(SOURCES))
LIBRARY := $(BUILD)/liblapse.a

.PHONY: all
all: $(LIBRARY) ## Build build/lapse and build/lapse-server
all: $(patsubst server/main.c,$(BUILD)/lapse-server,$(MAINS:harness/main.c=$(BUILD)/lapse))

$(BUILD)/obj/%.o: %.c
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -c $< -o $@

# A thin archive, as object names repeat across folders. Depending on the folders rebuilds it
# when a source is removed.
$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES)) $(sort $(dir $(LIBRARY_SOURCES)))
	$(Q)rm -f $@ && $(AR) rcsT $@ $(filter %.o,$^)

$(BUILD)/lapse-server: $(BUILD)/obj/server/main.o $(LIBRARY)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(LIBRARY_LDLIBS) $(ALLOCATOR) -o $@

$(BUILD)/lapse: $(BUILD)/obj/harness/main.o $(LIBRARY)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(LIBRARY_LDLIBS) $(ALLOCATOR) -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
