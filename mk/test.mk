# make test, test-threads and fuzz.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/fuzz_*.c))

# The tests mostly wait, so more of them run at once than there are cores.
TEST_JOBS ?= 4
PYTEST = $(PYTHON) -m pytest -q -n $(TEST_JOBS) --dist loadfile $(PYTEST_FLAGS)
ALL_SERVERS := nginx lighttpd apache
NEED_FOR_TESTS = $(NEED) build run $(ALL_SERVERS) test node

# Sanitizers replace _FORTIFY_SOURCE's checks with better ones.
SANITIZE = -O1 -g -fno-omit-frame-pointer -U_FORTIFY_SOURCE -fno-sanitize-recover=all -fsanitize=
ASAN = BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)address,undefined'
TSAN = BUILD=$(BUILD)/tsan CFLAGS='$(SANITIZE)thread'
FUZZ = BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE)fuzzer-no-link,address,undefined'

.PHONY: test test-unit test-threads fuzz run-fuzzers FORCE
test:
	@$(NEED_FOR_TESTS)
	@$(REMAKE) -s all $(NODE_MODULES) test-unit
	@$(REMAKE) -s $(ASAN) all test-unit
	LINKLET_BINARY=$(BUILD)/linklet LINKLET_SERVER=nginx \
		$(PYTEST) $(wildcard tests/faults tests/browser) tests/e2e
	LINKLET_BINARY=$(BUILD)/linklet LINKLET_SERVER=lighttpd \
		$(PYTEST) -m 'not once and not any_server' tests/e2e
	LINKLET_BINARY=$(BUILD)/linklet LINKLET_SERVER=apache \
		$(PYTEST) -m 'not once and not any_server' tests/e2e
	LINKLET_BINARY=$(BUILD)/asan/linklet LINKLET_SERVER=nginx $(PYTEST) -m 'not once' tests/e2e

$(BUILD)/asan/linklet: FORCE
	@$(REMAKE) -s $(ASAN) all

$(BUILD)/tsan/linklet: FORCE
	@$(REMAKE) -s $(TSAN) all

test-unit: $(UNIT_TESTS)
	@for test in $^; do \
		G_SLICE=always-malloc $$test >$$test.log 2>&1 || { cat $$test.log; exit 1; }; \
		echo "$$test: $$(grep -F '[  PASSED  ]' $$test.log)"; \
	done

$(UNIT_TESTS): %: %.o $(BUILD)/liblinklet.a
	$(CC) $(LINK_FLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

test-threads:
	@$(NEED_FOR_TESTS)
	@$(REMAKE) -s $(BUILD)/tsan/linklet $(NODE_MODULES)
	LINKLET_BINARY=$(BUILD)/tsan/linklet $(PYTEST) -m 'not once' tests/e2e

fuzz:
	@$(NEED) build fuzz
	@$(REMAKE) -s $(FUZZ) run-fuzzers

run-fuzzers: $(FUZZERS:=.run)

# A corpus grows beside its fuzzer. Seeds in tests/fuzz/seeds/NAME/ start fuzz_NAME off.
$(FUZZERS:=.run): %.run: %
	@mkdir -p $<.corpus
	@G_SLICE=always-malloc $< -max_total_time=$(SECONDS) -timeout=10 -artifact_prefix=$<- \
		$<.corpus $(wildcard tests/fuzz/seeds/$(patsubst fuzz_%,%,$(<F))) >$<.log 2>&1 || \
		{ tail -n 60 $<.log; exit 1; }
	@echo "$(<F): $$(tail -n 1 $<.log)"

$(FUZZERS): %: %.o $(BUILD)/liblinklet.a
	$(CC) $(LINK_FLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

-include $(UNIT_TESTS:=.d) $(FUZZERS:=.d)
