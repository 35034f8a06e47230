PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
COMPETITION ?= nvfp4
KERNELRANK_SITE_URL ?= https://www.gpumode.com

.PHONY: demo live real test lint bench setup lock

demo: setup  ## Try the bot in a browser, with no token
	$(BIN)/kernelrank preview --offline

live: setup  ## The same, on the official results of gpumode.com
	KERNELRANK_SITE_URL=$(KERNELRANK_SITE_URL) $(BIN)/kernelrank preview

real: setup  ## The same, after downloading and importing a real competition
	$(BIN)/kernelrank import $(COMPETITION)
	$(BIN)/kernelrank index --private --offline
	$(BIN)/kernelrank preview --offline

test: setup  ## Add TESTS=tests/core for a part
	$(BIN)/pytest --quiet --numprocesses=3 --dist=worksteal $(TESTS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m bench

setup: $(VENV)/installed
	@scripts/install-postgres $(BIN)/python

$(VENV)/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Run: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[preview,dataset,dev]'
	@touch $@

lock:  ## Needs uv. Add UPGRADE=--upgrade for newer versions
	uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock $(UPGRADE)
