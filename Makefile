PYTHON ?= python3
BIN := .venv/bin

.PHONY: all build verify test bench clean

all: verify

build: .venv/installed
	$(BIN)/tigen build --cartridge

verify: build
	$(BIN)/tigen verify
	$(BIN)/tigen verify --cartridge

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto --dist worksteal

# make bench PEER=DIR also times the checkout of xdt99 in DIR.
bench: .venv/installed-dev
	$(BIN)/python -m tests.bench $(if $(PEER),--peer "$(PEER)")

clean:
	rm -rf .venv .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[play]"
	$(BIN)/python -m compileall -q tigen
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q tigen
	touch $@
