# make lint and make format. FILES= narrows the C files.

FILES ?= $(shell find fcgi tests -name node_modules -prune -o -name '*.[ch]' -print)
SHELL_SCRIPTS = .ci/run scripts/install-packages \
	$(wildcard conf/bash-completion/* conf/apache/shared-hosting/*.fcgi debian/*.post* \
	sql/spider/settle)
BROWSER_SCRIPTS = $(wildcard fcgi/*/assets/*.js)
TIDY_TARGETS = $(addprefix tidy/,$(filter %.c,$(FILES)))

.PHONY: lint lint-c lint-scripts lint-js format
lint:
	@$(NEED) build lint node
	@$(REMAKE) --keep-going --output-sync lint-scripts lint-js lint-c

lint-c: $(TIDY_TARGETS)
	@clang-format --dry-run --Werror $(FILES)

# _FORTIFY_SOURCE turns libc's calls into macros that the checks do not recognise.
tidy/%:
	@clang-tidy --quiet $* -- $(COMPILE_FLAGS) -U_FORTIFY_SOURCE -fno-caret-diagnostics

lint-scripts:
	shellcheck $(SHELL_SCRIPTS)
	$(PYTHON) -m flake8 scripts tests
	$(PYTHON) -m mypy scripts

lint-js: $(NODE_MODULES)
	tests/node_modules/.bin/eslint --no-eslintrc --config tests/eslint.json $(BROWSER_SCRIPTS)
	tests/node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --target es2022 \
		--lib es2022,dom,dom.iterable --typeRoots /nonexistent $(BROWSER_SCRIPTS)

format:
	@$(NEED) lint
	clang-format -i $(FILES)
