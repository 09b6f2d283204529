# Grading needs this Python, since its sandbox has no build for a later one.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
# A .venv of another Python is somebody's own, and is left alone.
VENV ?= $(shell test -d .venv -a ! -d .venv/lib/python$(VERSION) && echo .venv-$(VERSION) || echo .venv)
BIN := $(VENV)/bin
# Students' code cannot write bytecode from its sandbox, and would compile each library afresh.
INSTALL := $(BIN)/uv pip install --python $(BIN)/python --quiet --upgrade --compile-bytecode --editable

.PHONY: demo check test lint benchmark

demo: $(VENV)/teach
	$(BIN)/autograder demo 01-tlu --course assignments

check: lint
	$(BIN)/pytest -n auto -m "not slow"

test: lint
	$(BIN)/pytest -n auto

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/teach
	$(BIN)/python benchmarks/grading.py

$(BIN)/pip:
	bash autograder/teach/scripts/make-venv.sh $(VERSION) $(VENV) $(PYTHON)

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

$(VENV)/teach: pyproject.toml | $(BIN)/uv
	$(INSTALL) ".[teach]"
	touch $@

$(VENV)/dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) ".[teach,dev]"
	touch $@ $(VENV)/teach
