# Installing, and the Debian package. lapse finds its server and preloaded libraries beside itself,
# so they all go in one folder, and bin/ gets links.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
PROGRAMS := lapse lapse-server
VERSION := $(shell sed -n 's/.*LAPSE_VERSION "\(.*\)"/\1/p' base/version.h)
# These keep their places in the tree, since the examples refer to the fixtures by relative paths.
SHARED = $(wildcard docs/examples/*.* docs/examples/.npmrc integrations/*/*.* integrations/*/*/*.py \
	integrations/*/*/py.typed)

.PHONY: install uninstall deb docs
install: all ## Install under PREFIX (default /usr/local), within DESTDIR
	umask 022 && mkdir -p '$(ROOT)/bin' '$(ROOT)/share/man/man1' '$(ROOT)/share/bash-completion/completions'
	install -D -t '$(ROOT)/lib/lapse' $(PROGRAMS:%=$(BUILD)/%) $(PRELOADS)
	ln -sf $(PROGRAMS:%=../lib/lapse/%) '$(ROOT)/bin'
	install -D -m 644 -t '$(ROOT)/share/doc/lapse' README.md CHANGELOG.md LICENSE
	install -D -m 644 -t '$(ROOT)/share/doc/lapse/docs' $(wildcard docs/*.*)
	for file in $(SHARED); do install -D -m 644 $$file '$(ROOT)/share/lapse/'$$file || exit; done
	ln -sfn ../../../lapse/docs/examples '$(ROOT)/share/doc/lapse/docs/examples'
	$(BUILD)/lapse reference man >'$(ROOT)/share/man/man1/lapse.1'
	$(BUILD)/lapse reference server-man >'$(ROOT)/share/man/man1/lapse-server.1'
	$(BUILD)/lapse reference completion >'$(ROOT)/share/bash-completion/completions/lapse'
	chmod 644 $(PROGRAMS:%='$(ROOT)/share/man/man1/%.1') '$(ROOT)/share/bash-completion/completions/lapse'

uninstall: ## Remove what install put there
	rm -rf '$(ROOT)/lib/lapse' '$(ROOT)/share/lapse' '$(ROOT)/share/doc/lapse'
	rm -f $(PROGRAMS:%='$(ROOT)/bin/%') $(PROGRAMS:%='$(ROOT)/share/man/man1/%.1')
	rm -f '$(ROOT)/share/bash-completion/completions/lapse'

deb: ## Build a Debian package, in build/
	@scripts/install-packages build deb
	rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/lapse PREFIX=/usr
	scripts/make-deb $(BUILD)/deb $(VERSION)

docs: all ## Generate the reference pages again
	for page in commands judged-commands config scenario-keys; do $(BUILD)/lapse reference $$page >docs/$$page.md; done
	$(BUILD)/lapse reference schema >docs/scenario.schema.json
