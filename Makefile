PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

$(BIN)/rlite: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(BIN)/rlite
	$(BIN)/rlite replay transcripts/lectures/trees_and_admissions.R

test: $(BIN)/rlite
	$(BIN)/pytest --quiet --numprocesses auto

lint: $(BIN)/rlite
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
