# PyBullet has a wheel for Python 3.11. With a later one, pip compiles it.
PYTHON ?= $(shell python3.11 -c '' 2>/dev/null && echo python3.11 || echo python3)
BIN = .venv/bin

.PHONY: play demo test test-slow lint bench meshes our-four

demo: .venv/has-test
	$(BIN)/teeter run first-tower --picture first-tower.png

play: .venv/has-test
	$(BIN)/teeter play

test: .venv/has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal --teeter --ignore tests/data -m "not slow"

test-slow: .venv/has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal -m slow

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

meshes: .venv/has-test
	$(BIN)/python -m sim.pieces.animals
	$(BIN)/python -m sim.pieces.toys

our-four: .venv/has-test
	rm -rf orders-results
	$(BIN)/teeter study orders
	cp orders-results/summary.json sim/study/analysis/our_four.json

.venv/has-%: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[$*]"
	touch $@
