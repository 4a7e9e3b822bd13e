# make test-cluster: the topologies of docs/scaling.md, on loopback.
# make footprint: the bytes that a link takes.

# Oracle's server and client library, which Debian does not package.
ORACLE ?= $(abspath $(BUILD))/oracle/mysql
ORACLE_PACKAGES := mysql-server=9 mysql-devel=9
WITH_ORACLE = PKG_CONFIG_PATH=$(abspath $(BUILD))/oracle/pkgconfig \
	LDFLAGS=-Wl,-rpath,$(ORACLE)/lib

# `make run` starts its own MariaDB, so its tests have no place on another server.
.PHONY: test-cluster footprint
test-cluster footprint: export PYTHONPATH = scripts:tests
test-cluster:
	@$(NEED_FOR_TESTS) cluster
	@$(REMAKE) -s all $(NODE_MODULES) $(BUILD)/oracle/linklet
	LINKLET_BINARY=$(BUILD)/linklet $(PYTEST) tests/cluster
	LINKLET_BINARY=$(BUILD)/oracle/linklet LINKLET_ORACLE=$(ORACLE) \
		$(PYTEST) -p cluster.on_oracle --ignore tests/e2e/test_make_run.py tests/e2e
	LINKLET_BINARY=$(BUILD)/linklet $(PYTEST) -p cluster.on_spider -m 'not once' tests/e2e

footprint:
	@$(NEED) build run nginx bench
	@$(REMAKE) -s all
	@LINKLET_BINARY=$(BUILD)/linklet $(PYTHON) -m cluster.footprint

$(ORACLE)/bin/mysqld:
	@command -v micromamba >/dev/null || { \
		echo "Install micromamba, which fetches Oracle's MySQL from conda-forge, or set ORACLE" \
			"to a folder that has MySQL's bin/mysqld and lib/pkgconfig/mysqlclient.pc." >&2; \
		exit 1; }
	micromamba create --quiet --yes --prefix $(ORACLE) --override-channels --channel conda-forge \
		$(ORACLE_PACKAGES)

# pkg-config is shown that one library, so that the others stay the system's.
$(BUILD)/oracle/linklet: $(ORACLE)/bin/mysqld FORCE
	@mkdir -p $(@D)/pkgconfig
	@grep -v '^Requires.private' $(ORACLE)/lib/pkgconfig/mysqlclient.pc >$(@D)/pkgconfig/mysqlclient.pc
	+@env $(WITH_ORACLE) $(REMAKE) -s BUILD=$(@D) all
