PYTHON ?= python3
REPO ?= .
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/ready
RUN_VENV ?= .venv-run
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal
PLAIN := not model and not browser and not postgres and not fault and not install
SERVED := tests/server tests/web
# The tour of every command, and the code that leans on Python's own parser or private modules.
BY_VERSION := tests/release tests/core tests/staleness tests/hook/test_imports.py tests/hook/test_failing_open.py

# Without bytecode, every process would compile the tests and the libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run tools test test-served test-clients test-model test-browser test-postgres test-faults test-install test-python-3.13 lint docs bench

# Not every shell expands the ~ of REPO=~/code.
run: $(RUN_VENV)/ready
	@$(RUN_VENV)/bin/python -P -m hardwon.cli.first_look -C "$(patsubst ~/%,$(HOME)/%,$(REPO))"

# Installed clients are left to test-clients, to keep this quick. Missing ones show as skipped.
test: $(READY)
	scripts/in-memory $(PYTEST) $(SERVED:%=--ignore %) -m "$(PLAIN)$(if $(or $(CI),$(HARDWON_CLIENTS),$(wildcard .clients)), and not client)"

test-served: $(READY)
	scripts/in-memory $(PYTEST) $(SERVED) -m "$(PLAIN) and not client"

test-clients: $(READY)
	scripts/install-clients
	$(PYTEST) -m client

test-model: $(READY)
	$(BIN)/pytest -q -m model

test-browser: $(READY)
	scripts/install-browser
	$(PYTEST) -m browser

test-postgres: $(READY)
	scripts/install-postgres
	$(PYTEST) -m "postgres and not fault and not browser"

test-faults: $(READY)
	scripts/install-postgres
	$(PYTEST) -m fault

test-install: $(READY)
	$(PYTEST) -m install

test-python-3.13:
	python=$$(scripts/find-python 3.13) && $(MAKE) test-served SERVED="$(SERVED) $(BY_VERSION)" VENV=.venv-3.13 PYTHON="$$python"

# What the slower targets install, in turn: apt takes one caller at a time.
tools:
	scripts/install-postgres
	scripts/install-browser
	scripts/install-clients

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src tests/typecheck/mistakes.py
	$(BIN)/mypy --strict --platform win32 --cache-dir .mypy_cache/win32 src
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python -m tests.manual.reference

bench: $(READY)
	$(BIN)/python -m bench.calls
	$(BIN)/python -m bench.new_files
	$(BIN)/python -m bench.sync
	$(BIN)/python -m bench.assess
	$(BIN)/python -m bench.transcripts
	$(BIN)/python -m bench.space
	$(BIN)/python -m bench.pages
	scripts/install-postgres
	$(BIN)/python -m bench.server

# Makes the environment that holds the target, and gives pip these arguments.
define set_up
@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hardwon needs Python 3.11 or later: set PYTHON=...")'
@echo "Setting up $(@D)"
@test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
@$(@D)/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt $(1)
endef

$(RUN_VENV)/ready: pyproject.toml constraints.txt
	$(call set_up,--no-compile --editable .)
	@touch $@

$(READY): pyproject.toml constraints.txt
	$(call set_up,--no-compile --editable '.[dev]')
	@$(BIN)/python -m compileall -q src
	@touch $@
