# Each target sets up what it needs in .venv. For another interpreter: make check PYTHON=python3.12
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: check install test test-long lint report bench clean

check: $(VENV)/.installed
	$(BIN)/pbverify check

install: $(VENV)/.installed-test $(VENV)/.installed-lint

test: $(VENV)/.installed-test
	$(BIN)/pytest -q -n 2 --dist loadgroup

test-long: $(VENV)/.installed-test
	$(BIN)/pytest -q -n 2 --dist loadgroup --long

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

report: $(VENV)/.installed
	$(BIN)/pbverify report --out reports
	$(BIN)/pbverify vectors --out reports/vectors

bench: $(VENV)/.installed-test
	$(BIN)/python benchmarks/cold_check.py
	$(BIN)/python benchmarks/library.py
	$(BIN)/python benchmarks/one_line.py
	$(BIN)/python benchmarks/screening.py
	$(BIN)/python benchmarks/values.py
	$(BIN)/python benchmarks/certify.py

clean:
	rm -rf $(VENV) build dist

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbverify needs Python 3.11 or later; try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
