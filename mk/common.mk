# What the other files here share.

# Debian's, because it sees Debian's python3-* packages.
PYTHON ?= /usr/bin/python3
NEED := scripts/install-packages
# A second make, so that it finds the libraries that were just installed.
REMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# For each fuzzer, and each round of the benchmark.
SECONDS ?= 10

NODE_MODULES := tests/node_modules/.package-lock.json
$(NODE_MODULES): tests/package-lock.json
	cd tests && npm ci --no-audit --no-fund --loglevel=error
