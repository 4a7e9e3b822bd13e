# make run: a private stack on 127.0.0.1.

PORT ?= 8080
SERVER ?= nginx
STATE ?= .run
# Debian's, because it sees Debian's python3-* packages.
PYTHON ?= /usr/bin/python3
NEED := scripts/install-packages
# A second make, so that it finds the libraries that were just installed.
REMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: run
run:
	@$(NEED) build run '$(SERVER)'
	@$(REMAKE) -s all
	@exec $(PYTHON) -u scripts/run.py --binary $(BUILD)/linklet --server '$(SERVER)' \
		--port '$(PORT)' --state '$(STATE)'
