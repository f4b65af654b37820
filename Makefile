# `make` builds ./emfit, and `make help` lists the other targets.

BUILD ?= build
PROGRAM ?= emfit
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
TAR ?= tar
ZIG ?= zig
INSTALL ?= install
INSTALL_PROGRAM ?= $(INSTALL)
INSTALL_DATA ?= $(INSTALL) -m 644

prefix ?= /usr/local
exec_prefix ?= $(prefix)
bindir ?= $(exec_prefix)/bin
datarootdir ?= $(prefix)/share
mandir ?= $(datarootdir)/man
bashdir ?= $(datarootdir)/bash-completion/completions
zshdir ?= $(datarootdir)/zsh/site-functions
samplesdir = $(datarootdir)/emfit/data

RUN = $(dir $(PROGRAM))$(notdir $(PROGRAM))

# A step prints a short line in place of its command, unless V=1 is given.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
say = $(if $(V),,@$(if $(SILENT),,echo '$(1)';))

.DELETE_ON_ERROR:
.PHONY: all help deps demo test check sanitize lint lint-format lint-tidy lint-scripts \
	lint-includes lint-warnings format examples bench install uninstall dist deb clean distclean \
	objects races cross static

all: $(PROGRAM) ## build ./emfit

help: ## list the targets
	@awk -F ':.* ## ' '/^[a-z]+:.* ## / { printf "%-12s%s\n", $$1, $$2 }' Makefile

# ---- System packages. Only `deps` installs any; have-GROUP names those that a target lacks.

PACKAGES = CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' ZIG='$(ZIG)' CJSON='$(CJSON)' sh .make/packages.sh

deps: ## install missing packages with apt, also those of the targets named beside it
	@$(PACKAGES) install build test $(filter lint fuzz deb static,$(MAKECMDGOALS))

HAVE := $(addprefix have-,build test lint fuzz cross deb static)
.PHONY: $(HAVE)
$(HAVE): have-%: $(filter deps,$(MAKECMDGOALS))
	@$(PACKAGES) check $*

# ---- The program.

# Where cJSON is not installed, CJSON names a folder of its source.
LIBRARIES := $(if $(CJSON),,libcjson) gsl libisal
COMPILER := $(shell $(CC) --version 2>/dev/null)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla $(CLANG_WARNINGS)
# Constants are enums, and are meant to mix with doubles. musl's isnan() calls a static function.
CLANG_WARNINGS = $(if $(findstring clang,$(COMPILER)),-Wno-enum-float-conversion -Wno-static-in-inline)
LIBRARY_CPPFLAGS = $(shell $(PKG_CONFIG) --cflags $(LIBRARIES))
ALL_CPPFLAGS = -D_GNU_SOURCE -Isrc $(CJSON:%=-I%) $(LIBRARY_CPPFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -pthread -fopenmp-simd -fno-math-errno $(WARNINGS) $(CFLAGS)
ALL_LDLIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm $(LDLIBS)

# Each file of src/kernel/loops/ is compiled once for each instruction set. Before `deps` has run
# there may be no compiler to ask for the target.
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null || uname -m)
VARIANTS := portable $(if $(filter x86_64%,$(TARGET)),avx2 avx512)
FLAGS_avx2 := -mavx2 -mfma -mbmi -mbmi2
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512dq -mavx512vl -mavx512bw -mprefer-vector-width=512
LOOPS := $(wildcard src/kernel/loops/*.c)

OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(LOOPS),$(wildcard src/*/*.c src/*/*/*.c))) \
	$(foreach variant,$(VARIANTS),$(LOOPS:%.c=$(BUILD)/%.$(variant).o)) $(if $(CJSON),$(BUILD)/cJSON.o)

objects: $(BUILD)/src/main.o $(OBJECTS)

# From the objects and not the archive, which would hide a name that is defined twice.
$(PROGRAM): $(BUILD)/src/main.o $(OBJECTS)
	$(call say,link $@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

$(BUILD)/libemfit.a: $(OBJECTS)
	@$(RM) $@
	$(call say,archive $@)$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | have-build
	@mkdir -p $(@D)
	$(call say,compile $<)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/cJSON.o: $(CJSON)/cJSON.c | have-build
	@mkdir -p $(@D)
	$(call say,compile $<)$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

define variant_rule
$$(BUILD)/%.$(1).o: %.c | have-build
	@mkdir -p $$(@D)
	$$(call say,compile $$< for $(1))$$(CC) $$(ALL_CPPFLAGS) -DVARIANT=$(1) $$(ALL_CFLAGS) \
		-ffp-contract=fast $$(FLAGS_$(1)) -MMD -MP -c -o $$@ $$<
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rule,$(variant))))

demo: $(PROGRAM) ## build, then fit the two coins
	$(RUN) data/coins.csv --init 0.6,0.5

# ---- Tests.

TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,\
	$(filter-out tests/bench/% tests/fuzz/%,$(wildcard tests/*/*.c tests/write/plot/*.c)))
TEST_CPPFLAGS = -Itests $(shell $(PKG_CONFIG) --cflags check)
SANITIZE := -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
WITH_EMFIT = EMFIT='$(abspath $(PROGRAM))'

$(TEST_OBJECTS): ALL_CPPFLAGS += $(TEST_CPPFLAGS)
$(TEST_OBJECTS): WARNINGS := -Wall -Wextra
$(TEST_OBJECTS): | have-test

$(BUILD)/run-tests: $(TEST_OBJECTS) $(BUILD)/libemfit.a
	$(call say,link $@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS) -lcsv $(shell $(PKG_CONFIG) --libs check)

test: $(PROGRAM) $(BUILD)/run-tests ## run the tests, or one file's with CK_RUN_SUITE=tests/DIR/FILE.c
	$(WITH_EMFIT) $(BUILD)/run-tests

check: test

sanitize: have-build have-test ## run the tests under ASan and UBSan
	$(MAKE) BUILD=$(BUILD)/sanitize PROGRAM=$(BUILD)/sanitize/emfit CFLAGS='-O2 $(SANITIZE)' test

races: have-build ## run threaded commands under ThreadSanitizer
	$(MAKE) BUILD=$(BUILD)/races PROGRAM=$(BUILD)/races/emfit CFLAGS='-O1 -g -fsanitize=thread'
	sh .make/races.sh '$(abspath $(BUILD))/races/emfit'

examples: $(PROGRAM) ## rewrite the output shown in the README and the manual
	$(WITH_EMFIT) $(PYTHON) tests/docs/examples.py --rewrite README.md $(PAGES)
	$(RUN) data/faithful.csv -m gaussian -k 1-5 --se --plot man/faithful.svg >/dev/null

$(BUILD)/search-study: tests/bench/search.c tests/support/simulate.c $(BUILD)/libemfit.a
	$(CC) $(ALL_CPPFLAGS) -Itests -std=gnu11 -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

BENCH_CACHE ?= $(BUILD)/bench

bench: $(PROGRAM) $(if $(ROW),,$(BUILD)/search-study) ## time emfit beside its peers, or only ROW=TEXT
	$(WITH_EMFIT) SEARCH_STUDY='$(abspath $(BUILD))/search-study' \
		$(PYTHON) tests/bench/bench.py --cache $(BENCH_CACHE) $(SECTIONS) \
		$(if $(ROW),--only='$(ROW)' --reuse-peers)

# ---- Fuzzing, with clang's libFuzzer. Each target's corpus and findings stay in build/fuzz/.

FUZZ_SECONDS ?= 300
FUZZ_FLAGS ?=
FUZZERS := table json model options
SEEDS_table := data
SEEDS_model := tests/fuzz/models
FUZZ_CFLAGS := -O1 $(SANITIZE) -fsanitize=fuzzer-no-link -Wno-pass-failed -DCHUNK_BYTES=128

.PHONY: fuzz
fuzz: $(FUZZERS:%=fuzz-%) ## fuzz each reader for FUZZ_SECONDS, or one with fuzz-NAME

.PHONY: fuzzers
fuzzers: have-build have-fuzz
	$(MAKE) CC=clang BUILD=$(BUILD)/fuzz CFLAGS='$(FUZZ_CFLAGS)' $(FUZZERS:%=$(BUILD)/fuzz/%.fuzzer)

.PRECIOUS: $(BUILD)/%.o
$(BUILD)/%.fuzzer: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/harness.o $(BUILD)/libemfit.a
	$(call say,link $@)$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

fuzz-%: fuzzers
	mkdir -p $(BUILD)/fuzz/$*.corpus
	$(BUILD)/fuzz/$*.fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=1024 -timeout=10 $(FUZZ_FLAGS) \
		-dict=tests/fuzz/words.dict -artifact_prefix=$(BUILD)/fuzz/$*- $(BUILD)/fuzz/$*.corpus \
		$(SEEDS_$*)

# ---- Linters.

CODE := $(shell find src tests -name '*.[ch]' -o -name '*.cpp')
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(CODE)))

lint: lint-format lint-includes lint-scripts lint-tidy lint-warnings ## run every linter

lint-format: have-lint
	@clang-format --dry-run --Werror $(CODE)

lint-includes:
	sh .make/includes.sh

lint-scripts: have-lint
	shellcheck .ci/run $(shell find .make tests -name '*.sh')
	flake8 tests

lint-tidy: $(TIDIED)

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(CODE)) .clang-tidy tests/.clang-tidy | have-test have-lint
	@mkdir -p $(@D)
	$(call say,clang-tidy $<)clang-tidy --quiet $< -- $(ALL_CPPFLAGS) $(TEST_CPPFLAGS) \
		-DVARIANT=portable -std=gnu11 -fopenmp-simd -fno-caret-diagnostics
	@touch $@

lint-warnings: have-lint
	$(MAKE) CC=gcc CFLAGS='-O2 -Werror' BUILD=$(BUILD)/gcc PROGRAM=$(BUILD)/gcc/emfit
	$(MAKE) CC=clang CFLAGS='-O2 -Werror' BUILD=$(BUILD)/clang PROGRAM=$(BUILD)/clang/emfit

format: have-lint ## lay the code out as the linter wants it
	@clang-format -i $(CODE)

# ---- Other systems, whose headers zig carries.

SYSTEMS := aarch64-macos.11.0 x86_64-macos.11.0 x86_64-linux-musl x86_64-freebsd
LIBRARY_HEADERS := cjson/cJSON.h gsl isa-l

cross: $(SYSTEMS:%=cross-%) ## compile, but do not link, for macOS, musl and FreeBSD

# Only the libraries' headers, since the rest of /usr/include is glibc's.
$(BUILD)/cross/include: Makefile | have-build have-cross
	@$(RM) -r $@ && mkdir -p $@ && ln -s $(LIBRARY_HEADERS:%=/usr/include/%) $@

cross-%: $(BUILD)/cross/include
	$(MAKE) objects BUILD=$(BUILD)/cross/$* CC='$(ZIG) cc -target $*' TARGET=$* \
		CFLAGS='-O0 -Werror' FLAGS_avx512=-mcpu=x86_64_v4 LIBRARY_CPPFLAGS='-isystem $<'

# ---- Installing and packing.

PAGES := $(wildcard man/*.[1-9])
FOLDERS := bindir bashdir zshdir samplesdir
page_folder = $(DESTDIR)$(mandir)/man$(subst .,,$(suffix $(1)))
installed_page = $(call page_folder,$(1))/$(notdir $(1))
VERSION = $(word 2,$(shell $(RUN) --version))

$(BUILD)/completion.%: $(PROGRAM)
	@$(RM) $@
	$(RUN) --completion $* >$@

install: $(PROGRAM) $(BUILD)/completion.bash $(BUILD)/completion.zsh ## install under prefix=/usr/local
	mkdir -p $(foreach folder,$(FOLDERS),'$(DESTDIR)$($(folder))') \
		$(sort $(foreach page,$(PAGES),'$(call page_folder,$(page))'))
	$(INSTALL_PROGRAM) $(PROGRAM) '$(DESTDIR)$(bindir)/emfit'
	$(INSTALL_DATA) $(BUILD)/completion.bash '$(DESTDIR)$(bashdir)/emfit'
	$(INSTALL_DATA) $(BUILD)/completion.zsh '$(DESTDIR)$(zshdir)/_emfit'
	$(foreach page,$(PAGES),$(INSTALL_DATA) $(page) '$(call installed_page,$(page))' &&) true
	$(INSTALL_DATA) data/* '$(DESTDIR)$(samplesdir)'

uninstall: ## remove what `install` put there
	$(RM) '$(DESTDIR)$(bindir)/emfit' '$(DESTDIR)$(bashdir)/emfit' '$(DESTDIR)$(zshdir)/_emfit'
	$(RM) $(foreach page,$(PAGES),'$(call installed_page,$(page))')
	$(RM) -r '$(DESTDIR)$(samplesdir)'
	rmdir '$(DESTDIR)$(datarootdir)/emfit' 2>/dev/null || true

# Debian has no static build of these libraries, so they are compiled from its sources.
$(BUILD)/sources/%: | have-static
	sh .make/sources.sh $*-dev $@

$(BUILD)/static/libisal.a: $(BUILD)/sources/libisal
	@mkdir -p $(@D)
	$(MAKE) -C $< -f Makefile.unx lib units='igzip crc' >$@.log 2>&1 || { cat $@.log; false; }
	cp $</bin/isa-l.a $@

static: $(BUILD)/sources/libcjson $(BUILD)/static/libisal.a ## make build/emfit-static
	$(MAKE) BUILD=$(BUILD)/static PROGRAM=$(BUILD)/emfit-static CJSON=$< \
		LDFLAGS='-static -s -L$(BUILD)/static'

SHIPPED := Makefile README.md data man src tests .ci .make .clang-format .clang-tidy .flake8 .gitignore

dist: $(PROGRAM) ## pack the sources as build/emfit-VERSION.tar.gz
	$(TAR) -czf $(BUILD)/emfit-$(VERSION).tar.gz --transform 's,^,emfit-$(VERSION)/,' --sort=name \
		--owner=0 --group=0 --numeric-owner --exclude=__pycache__ $(SHIPPED)

deb: $(PROGRAM) have-deb ## make a Debian package in build/
	$(RM) -r $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb prefix=/usr zshdir=/usr/share/zsh/vendor-completions
	sh .make/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

clean: ## remove all that was built
	$(RM) -r $(BUILD) $(PROGRAM)

distclean: clean

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d) $(BUILD)/src/main.d $(wildcard $(BUILD)/tests/fuzz/*.d)
