# make bench [WORKLOAD="name ..."] [ROUNDS=5] [SECONDS=10] [SCALE=1] [PEER=URL]

ROUNDS ?= 5
SCALE ?= 1
BASELINES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))

.PHONY: bench
bench:
	@$(NEED) build run nginx lighttpd bench
	@$(REMAKE) -s all $(BASELINES)
	@LINKLET_BINARY=$(BUILD)/linklet PYTHONPATH=scripts:tests $(PYTHON) -u -m bench \
		--rounds $(ROUNDS) --seconds $(SECONDS) --scale $(SCALE) --peer '$(PEER)' $(WORKLOAD)

$(BASELINES): %: %.o
	$(CC) $(LINK_FLAGS) -o $@ $^ $(LIBRARIES)
