PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.ready
	$(BIN)/fanwright replay trans-sport examples/drive.csv

test: .venv/.ready-dev
	.ci/system-packages
	$(BIN)/pytest -q -n auto

lint: .venv/.ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.ready-dev
	.ci/system-packages
	$(BIN)/python benchmarks/solver.py

.venv/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/.ready-dev: .venv/.ready
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@
