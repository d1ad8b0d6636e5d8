# The reports as readers see them. Debian's Python is the one that has Debian's modules.

BROWSER_PYTHON := PATH='$(abspath $(BUILD))':"$$PATH" /usr/bin/python3 -B

.PHONY: test-browser picture
test-browser: all ## Test the reports in Chromium and Firefox (ONLY='chromium and zoom')
	@scripts/install-packages browser
	$(BROWSER_PYTHON) -m pytest -q -p no:cacheprovider tests/browser $(if $(ONLY),-k '$(ONLY)')

picture: all ## Take the README's picture of a report again
	@scripts/install-packages browser
	$(BROWSER_PYTHON) tests/browser/picture.py docs/report.png
