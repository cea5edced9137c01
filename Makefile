PYTHON ?= python3
BIN := .venv/bin
# Each core has a worker of its own, so numpy's threads would only get in the way.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal

.PHONY: demo app test sweep lint bench

demo: .venv/.ready
	cd "$$(mktemp -d)" && "$(CURDIR)/$(BIN)/fanwright" diagnose < "$(CURDIR)/examples/owner.txt"
	@echo
	@echo "For your own car, run '$(BIN)/fanwright diagnose'."
	@echo "For the app: run '$(BIN)/fanwright serve' and go to http://127.0.0.1:8390/"

app: .venv/.ready node_modules/.ready
	$(BIN)/python app/build.py

test: .venv/.ready-dev node_modules/.ready
	.ci/system-packages
	$(PYTEST)

sweep: .venv/.ready-dev node_modules/.ready
	.ci/system-packages browsers
	$(PYTEST) -m sweep

lint: .venv/.ready-dev node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy app
	$(BIN)/lint-imports
	npx biome ci .
	npx tsc
	npx tsc --project app

bench: .venv/.ready-dev node_modules/.ready
	.ci/system-packages
	for name in solver mutants avr served_app static_app logs diagnosis any_car diagnosis_speed; do $(BIN)/python benchmarks/$$name.py || exit; done

.venv/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/.ready-dev: .venv/.ready
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@

node_modules/.ready: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@
