# Needs only make and Python 3.11 or newer. ARGS goes to the program: make run ARGS="--port 8001"

BIN := .venv/bin
IS_NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(IS_NEW_ENOUGH)' 2>/dev/null && echo $$name && break; done)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
INPUTS := pyproject.toml constraints.txt
UV := uv==0.13.15
DEV := --constraint constraints.txt --editable '.[test,lint,s3]' --editable ./client

# The tests start hundreds of processes, which would each compile all that they import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run dev test lint bench constraints

run: .venv/installed-run
	$(BIN)/mnemogate serve --sample $(ARGS)

dev: .venv/installed-dev

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal $(ARGS)

# These load the settings, which must not reach a developer's own data.
lint: export MNEMOGATE_DATA := $(CURDIR)/.venv/lint-data
lint: export DATABASE_URL :=
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mnemogate check --fail-level WARNING
	$(BIN)/mnemogate makemigrations --check --dry-run
	$(BIN)/mnemogate spectacular --validate --fail-on-warn --file /dev/null
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps the pins that still fit. ARGS=--upgrade moves them all to the newest.
constraints: | .venv/pyvenv.cfg
	$(INSTALL) $(UV)
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--quiet --no-annotate --custom-compile-command "make constraints" -o constraints.txt $(ARGS)

.venv/pyvenv.cfg:
	@test -n "$(PYTHON)" || { echo "Mnemogate needs Python 3.11 or newer: set PYTHON."; exit 1; }
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/installed-run: $(INPUTS) | .venv/pyvenv.cfg
	@echo "Installing into .venv. The first time takes about a minute."
	$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

# uv is much the faster, but it does not run everywhere and does not read pip's configuration.
.venv/installed-dev: $(INPUTS) client/pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) --only-binary :all: $(UV) && $(BIN)/uv pip install --quiet --python $(BIN)/python $(DEV) \
		|| $(INSTALL) --no-compile $(DEV)
	@touch $@ .venv/installed-run
