# `make help` lists the targets. Each file in mk/ adds one group of them.

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

include mk/build.mk
include $(filter-out mk/build.mk,$(sort $(wildcard mk/*.mk)))

.PHONY: demo clean help

# The sub-make reads the libraries' flags afresh, after they are installed.
demo: ## Install what is missing, build, and run a cluster through expiry and a failover
	@scripts/install-packages build
	@$(MAKE) all
	$(BUILD)/lapse run demo

clean: ## Remove everything that was built
	rm -rf build

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile mk/*.mk | sort | expand -t 16
	@echo
	@echo 'VARIANT=sanitize builds with ASan and UBSan, into build/sanitize.'
