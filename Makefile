# `make` builds ./emfit. README.md lists the other targets.

BUILD ?= build
PROGRAM ?= emfit
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

LIBRARIES := libcjson gsl zlib
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla
ALL_CPPFLAGS = -D_GNU_SOURCE -Isrc $(shell $(PKG_CONFIG) --cflags $(LIBRARIES)) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -fopenmp -fno-math-errno $(WARNINGS) $(CFLAGS)
ALL_LDLIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm $(LDLIBS)

# Each file of src/kernel/loops/ is compiled once for each instruction set.
VARIANTS := portable $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),avx2 avx512)
FLAGS_avx2 := -march=x86-64-v3
FLAGS_avx512 := -march=x86-64-v4 -mprefer-vector-width=512
LOOPS := $(wildcard src/kernel/loops/*.c)

OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/*/*.c src/write/plot/*.c)) \
	$(foreach variant,$(VARIANTS),$(LOOPS:%.c=$(BUILD)/%.$(variant).o))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,\
	$(filter-out tests/bench/% tests/fuzz/%,$(wildcard tests/*/*.c)))

.PHONY: all test clean
all: $(PROGRAM)

$(PROGRAM): $(BUILD)/src/main.o $(BUILD)/libemfit.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

$(BUILD)/libemfit.a: $(OBJECTS)
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

define variant_rule
$$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(ALL_CPPFLAGS) -DVARIANT=$(1) $$(ALL_CFLAGS) -ffp-contract=fast $$(FLAGS_$(1)) \
		-MMD -MP -c -o $$@ $$<
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rule,$(variant))))

$(TEST_OBJECTS): ALL_CPPFLAGS += -Itests $(shell $(PKG_CONFIG) --cflags check)
$(TEST_OBJECTS): WARNINGS := -Wall -Wextra

$(BUILD)/run-tests: $(TEST_OBJECTS) $(BUILD)/libemfit.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS) -lcsv $(shell $(PKG_CONFIG) --libs check)

test: $(PROGRAM) $(BUILD)/run-tests
	EMFIT=$(abspath $(PROGRAM)) $(BUILD)/run-tests

clean:
	$(RM) -r $(BUILD) $(PROGRAM)

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d) $(BUILD)/src/main.d
