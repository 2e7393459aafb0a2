PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint setup

run: setup
	@# Status 1 is expected: some samples are faulty on purpose, and are held.
	$(BIN)/exorcist run || [ $$? -eq 1 ]
	$(BIN)/exorcist up

test: setup .venv/.tests
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .

setup: .venv/.product
	@sh scripts/install-programs.sh tesseract pdftotext

.venv/.product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { sh scripts/install-programs.sh venv && $(PYTHON) -m venv .venv; }
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.tests: .venv/.product
	$(BIN)/python -m pip install --quiet --editable '.[dev,buckets,cluster,postgres,camelot,tabula]'
	@sh scripts/install-programs.sh chromium java redis-server postgres weed
	@# The oldest DuckDB that must open the warehouse. It has no wheel past Python 3.12, and its test then skips.
	-$(BIN)/python -m pip install --quiet --only-binary :all: --upgrade --target .venv/duckdb-1.0 duckdb==1.0.0
	@touch $@
