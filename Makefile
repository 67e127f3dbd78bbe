# Needs only make and Python 3.11 to 3.14. ARGS goes to the program: make run ARGS="--port 8001"

BIN := .venv/bin
IS_SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(IS_SUPPORTED)' 2>/dev/null && echo $$name && break; done)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
INPUTS := pyproject.toml client/pyproject.toml constraints.txt
UV := uv==0.13.15
PYTHONS := 3.11 3.12 3.13 3.14
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_34 x86_64-pc-windows-msvc \
	aarch64-apple-darwin x86_64-apple-darwin
RUN := --constraint constraints.txt --editable . --editable ./client
DEV := --constraint constraints.txt --editable '.[test,lint,s3]' --editable ./client

# The tests start hundreds of processes, which would each compile all that they import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run dev test lint docs bench constraints wheels

run: .venv/installed-run
	@echo "Starting Mnemogate."
	$(BIN)/mnemogate serve --sample $(ARGS)

dev: .venv/installed-dev

# Or NumPy's spare threads would spin at the start of each process.
test: export OPENBLAS_NUM_THREADS := 1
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

docs: export MNEMOGATE_DATA := $(CURDIR)/.venv/lint-data
docs: .venv/installed-dev
	$(BIN)/python -m docs.generate
	$(BIN)/python -m docs.screenshots

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps the pins that still fit. ARGS=--upgrade moves them all to the newest.
constraints: | .venv/pyvenv.cfg
	$(INSTALL) $(UV)
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--quiet --no-annotate --custom-compile-command "make constraints" -o constraints.txt $(ARGS)

# Every pin has a wheel, or a marker that leaves it out, wherever the README says that it installs.
wheels: export MACOSX_DEPLOYMENT_TARGET := 14.0
wheels: .venv/installed-dev
	@for platform in $(PLATFORMS); do for version in $(PYTHONS); do \
		echo "$$platform, Python $$version"; \
		$(BIN)/uv pip compile constraints.txt --no-deps --only-binary :all: --quiet \
			--python-platform $$platform --python-version $$version >/dev/null || exit; \
	done; done

.venv/pyvenv.cfg:
	@test -n "$(PYTHON)" || { echo "Mnemogate needs Python 3.11 to 3.14: set PYTHON."; exit 1; }
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

# uv is much the faster, but does not run everywhere. It does not read pip's configuration, so it is
# told of pip's index, and pip takes over if it fails. Modules are compiled as they are first used.
define install
	@echo "Fetching the installer, uv."
	@index=$${PIP_INDEX_URL:-$$($(BIN)/python -m pip config get global.index-url 2>/dev/null)}; \
	test -z "$$index" || export UV_INDEX_URL="$${UV_INDEX_URL:-$$index}"; \
	$(INSTALL) --only-binary :all: $(UV) && echo "Installing into .venv." \
		&& $(BIN)/uv pip install --python $(BIN)/python $(1) \
		|| { echo "Installing with pip instead."; $(BIN)/python -m pip install --no-compile $(1); }
endef

.venv/installed-run: $(INPUTS) | .venv/pyvenv.cfg
	$(call install,$(RUN))
	@touch $@

.venv/installed-dev: $(INPUTS) | .venv/pyvenv.cfg
	$(call install,$(DEV))
	@touch $@ .venv/installed-run
