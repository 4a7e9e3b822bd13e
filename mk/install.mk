# make install, uninstall, deb, bundle and test-install.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
SHARED_FILES = conf/linklet.conf $(shell find conf/nginx conf/lighttpd conf/apache -type f)

# Each is SOURCE:TARGET.
INSTALLED = docs/linklet.1:share/man/man1/linklet.1 \
	conf/bash-completion/linklet:share/bash-completion/completions/linklet \
	conf/systemd/linklet.service:lib/systemd/system/linklet.service \
	conf/systemd/sysusers.conf:lib/sysusers.d/linklet.conf \
	conf/systemd/tmpfiles.conf:lib/tmpfiles.d/linklet.conf \
	$(foreach file,$(SHARED_FILES),$(file):$(file:conf/%=share/linklet/%)) \
	$(foreach file,$(wildcard sql/spider/*),$(file):$(file:sql/%=share/linklet/%)) \
	$(foreach file,$(wildcard README.md docs/*.md docs/*.png),$(file):share/doc/linklet/$(file))

.PHONY: install uninstall deb bundle test-install
install: all
	install -D $(BUILD)/linklet '$(ROOT)/bin/linklet'
	@for pair in $(INSTALLED); do \
		[ -x "$${pair%:*}" ] && mode=755 || mode=644; \
		install -D -m $$mode "$${pair%:*}" '$(ROOT)'/"$${pair#*:}" || exit; \
	done
	sed -i 's|/usr/bin/linklet|$(PREFIX)/bin/linklet|' '$(ROOT)/lib/systemd/system/linklet.service'

uninstall:
	$(RM) '$(ROOT)/bin/linklet'
	@for pair in $(INSTALLED); do $(RM) '$(ROOT)'/"$${pair#*:}"; done
	$(RM) -r '$(ROOT)/share/linklet' '$(ROOT)/share/doc/linklet'

# From a copy, because dpkg-buildpackage cleans its folder and writes into the one above.
deb:
	@$(NEED) build deb
	$(RM) -r $(BUILD)/deb
	mkdir -p $(BUILD)/deb/source
	cp -R Makefile $(wildcard *.md) conf debian docs fcgi mk sql $(BUILD)/deb/source
	cd $(BUILD)/deb/source && env -u MAKEFLAGS -u MAKELEVEL -u BUILD \
		dpkg-buildpackage --build=binary --no-sign --jobs=auto
	$(RM) -r $(BUILD)/deb/source
	lintian --fail-on error $(BUILD)/deb/linklet_*.changes
	@ls $(BUILD)/deb/linklet_*.deb

# For a shared host, where nothing can be installed: the program with every library but glibc.
BUNDLE = $(BUILD)/bundle
bundle: $(OBJECTS)
	$(RM) -r $(BUNDLE)
	mkdir -p $(BUNDLE)/lib $(BUNDLE)/web
	chmod 700 $(BUNDLE)
	$(CC) $(LINK_FLAGS) -s -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/lib' -o $(BUNDLE)/linklet \
		$^ $(LIBRARIES)
	cp $$(ldd $(BUNDLE)/linklet | awk '$$2 == "=>" && $$1 !~ /^lib(c|m|resolv)\.so/ {print $$3}') \
		$(BUNDLE)/lib
	cp /usr/share/uap-core/regexes.yaml $(BUNDLE)
	cp conf/apache/shared-hosting/htaccess $(BUNDLE)/web/.htaccess
	cp conf/apache/shared-hosting/linklet.fcgi $(BUNDLE)/web

test-install:
	@$(NEED_FOR_TESTS) deb test-install
	@$(REMAKE) -s all
	LINKLET_BINARY=$(BUILD)/linklet $(PYTHON) -m pytest -q --timeout 900 $(PYTEST_FLAGS) tests/install
