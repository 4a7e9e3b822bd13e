# make run: a private stack on 127.0.0.1.

PORT ?= 8080
SERVER ?= nginx
STATE ?= .run

.PHONY: run
run:
	@$(NEED) build run '$(SERVER)'
	@$(REMAKE) -s all
	@exec $(PYTHON) -u scripts/run.py --binary $(BUILD)/linklet --server '$(SERVER)' \
		--port '$(PORT)' --state '$(STATE)'
