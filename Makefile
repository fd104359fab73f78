VERSION := $(shell cat .python-version)
SCALE ?= 100
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check \
	--constraint requirements.lock --editable

# A .venv/ that is absent, broken or of another Python is made again, and all is installed anew.
VENV := $(if $(filter $(VERSION).%,$(shell $(BIN)/python --version 2>/dev/null)),,new-venv)

.PHONY: demo quick test matrix soak bench lint lock new-venv

demo: .venv/base
	$(BIN)/yearone demo

quick: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m "not service and not slow"

# The servers each want every core, so their tests run one at a time.
test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m "not service"
	$(BIN)/pytest -m service

matrix: .venv/dev
	FULL_MATRIX=true $(BIN)/pytest tests/services/test_engines.py

soak: .venv/base
	$(BIN)/python benchmarks/soak.py

bench: .venv/dev
	$(BIN)/python benchmarks/compare.py --scale $(SCALE)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

lock: $(VENV)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version $(VERSION) --upgrade \
		--no-header --no-annotate --quiet --output-file requirements.lock

new-venv:
	@scripts/make-venv

.venv/base: pyproject.toml requirements.lock $(VENV)
	@echo "Installing yearone into .venv/ ..."
	@$(INSTALL) .
	@touch $@

.venv/dev: pyproject.toml requirements.lock $(VENV)
	@echo "Installing yearone, Airflow and the test tools into .venv/ ..."
	@$(INSTALL) '.[airflow,cassandra,database,spark,dev]'
	@touch $@ .venv/base
