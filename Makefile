PYTHON ?= python3
VENV ?= .venv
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
	$(PYTHON) -m venv $(VENV)

$(VENV)/teach: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[teach]"
	touch $@

$(VENV)/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[teach,dev]"
	touch $@ $(VENV)/teach
