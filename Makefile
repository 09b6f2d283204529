# Grading needs this Python, since its sandbox has no build for a later one.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
# A .venv of another Python is somebody's own, and is left alone.
VENV ?= $(shell test -d .venv -a ! -d .venv/lib/python$(VERSION) && echo .venv-$(VERSION) || echo .venv)
BIN := $(VENV)/bin

.PHONY: demo test lint benchmark

demo: $(VENV)/teach
	$(BIN)/autograder demo 01-tlu --course assignments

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

$(VENV)/teach: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --upgrade --editable ".[teach]"
	touch $@

$(VENV)/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --upgrade --editable ".[teach,dev]"
	touch $@ $(VENV)/teach
