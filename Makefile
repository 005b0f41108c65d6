PYTHON ?= python3
REPO ?= .
BIN := .venv/bin
READY := .venv/ready
PYTEST := $(BIN)/pytest -q -n auto

.PHONY: run test test-clients test-model test-browser lint bench

run: $(READY)
	@$(BIN)/hardwon -C "$(REPO)" sync
	@$(BIN)/hardwon -C "$(REPO)" preview

# Installed clients are left to test-clients, to keep this quick. Missing ones show as skipped.
test: $(READY)
	$(PYTEST) -m "not model and not browser$(if $(or $(CI),$(HARDWON_CLIENTS),$(wildcard .clients)), and not client)"

test-clients: $(READY)
	scripts/install-clients
	$(PYTEST) -m client

test-model: $(READY)
	$(BIN)/pytest -q -m model

test-browser: $(READY)
	scripts/install-browser
	$(PYTEST) -m browser

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m bench.calls
	$(BIN)/python -m bench.sync
	$(BIN)/python -m bench.assess
	$(BIN)/python -m bench.pages

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hardwon needs Python 3.11 or later: set PYTHON=...")'
	@echo "Setting up .venv"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@$(BIN)/python -m compileall -q src
	@touch $@
