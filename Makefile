PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
SERVERS := opensearch,postgresql

.PHONY: install install-portal demo test lint lock

install: .venv/.indexer,$(SERVERS)

# Serves a corpus that was indexed elsewhere. No torch.
install-portal: .venv/.$(SERVERS)

demo: install
	$(BIN)/diglot demo --port $(PORT)

test: .venv/.indexer,$(SERVERS),statistical,ray,dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.indexer,$(SERVERS),statistical,ray,dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins every package, for every platform. Needs uv.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-strip-markers --no-annotate --no-header --quiet --output-file constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@
