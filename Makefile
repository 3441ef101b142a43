PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: solve test lint bench record report

solve: $(VENV)/.installed
	$(BIN)/fastaoc solve inputs

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src

bench: $(VENV)/.installed-dev
	$(BIN)/pytest benchmarks --benchmark-columns=median,iqr,rounds $(BENCH_FLAGS)

# Measures for some ten minutes. The package is installed the way users have it, with bytecode.
record:
	$(PYTHON) -m venv build/record
	build/record/bin/pip install -q ".[dev]"
	PYTHONPATH=tests:benchmarks build/record/bin/python benchmarks/record.py

report: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/report.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[dev]"
	touch $@ $(VENV)/.installed
