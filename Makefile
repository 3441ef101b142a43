PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP ?= $(BIN)/pip
TARGETS := manylinux_2_17_x86_64 manylinux_2_17_aarch64 macosx_11_0_arm64 macosx_11_0_x86_64 win_amd64

unexport PYTHONDONTWRITEBYTECODE  # or each process of the tests would compile our modules again

.PHONY: solve test lint kernels profile bench record hostile spoiled mutants report wheels test-windows test-arm

solve: $(VENV)/.installed
	$(BIN)/fastaoc solve inputs

test: kernels
	$(BIN)/pytest -q -n auto $(TEST_FLAGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src

# Builds the library again if its sources have changed. Until then, the JIT serves.
kernels: $(VENV)/.installed-dev
	$(BIN)/python -m fastaoc.shipping.build

profile: $(VENV)/.installed
	$(BIN)/python benchmarks/phases.py $(PROFILE_FLAGS)

bench: kernels
	$(BIN)/pytest benchmarks --dist=no --benchmark-columns=median,iqr,rounds \
		--benchmark-max-time=0.1 --benchmark-min-rounds=3 $(BENCH_FLAGS)

# Measures for some forty minutes. The package is installed the way users have it.
record:
	$(PYTHON) -m venv build/record
	build/record/bin/pip install -q ".[dev]"
	PYTHONPATH=tests:benchmarks build/record/bin/python benchmarks/record.py $(RECORD_FLAGS)

hostile: kernels
	PYTHONPATH=tests $(BIN)/python benchmarks/hostile.py $(HOSTILE_FLAGS)

spoiled: $(VENV)/.installed
	$(BIN)/python benchmarks/spoiled.py $(SPOILED_FLAGS)

mutants: kernels
	$(BIN)/python tests/mutants.py 12

report: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/report.py

wheels: $(TARGETS:%=wheel-%)

wheel-%: $(VENV)/.installed-dev
	FASTAOC_TARGET=$* $(BIN)/python -m build --wheel --no-isolation --outdir dist

test-windows: wheel-win_amd64
	UV=$(BIN)/uv .ci/windows $(TEST_FLAGS)

test-arm: wheel-manylinux_2_17_aarch64
	UV=$(BIN)/uv .ci/arm $(TEST_FLAGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(PIP) install -q -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(PIP) install -q -e ".[dev]"
	touch $@ $(VENV)/.installed
