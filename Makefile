# PyBullet has a wheel for Python 3.11. With a later one, pip compiles it.
PYTHON ?= $(shell python3.11 -c '' 2>/dev/null && echo python3.11 || echo python3)
BIN = .venv/bin
PARALLEL = -q -n auto --maxprocesses 4 --dist worksteal

.PHONY: play demo test test-slow test-lowest lint bench meshes our-four

demo: .venv/has-test
	$(BIN)/teeter run first-tower --picture first-tower.png

play: .venv/has-test
	$(BIN)/teeter play

# Each core already has a test to run, so the libraries' own threads would only fight for it.
test test-slow test-lowest: export OMP_NUM_THREADS = 1

test: .venv/has-test
	$(BIN)/pytest $(PARALLEL) --teeter --ignore tests/data -m "not slow"

test-slow: .venv/has-test
	$(BIN)/pytest $(PARALLEL) -m slow

# The oldest versions that pyproject.toml allows.
test-lowest: .venv/has-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct -e ".[test]"
	.venv/lowest/bin/pytest $(PARALLEL) --teeter --ignore tests/data

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

meshes: .venv/has-test
	$(BIN)/python meshes/herd.py
	$(BIN)/python meshes/toys.py
	$(BIN)/python meshes/carved.py
	$(BIN)/python meshes/places.py

# With a small sample, by which a test can tell when the figures have gone stale.
our-four: .venv/has-test
	rm -rf orders-results
	$(BIN)/teeter study orders
	cp orders-results/summary.json sim/study/analysis/our_four.json
	rm -rf orders-results
	$(BIN)/teeter study orders --trials 3 --plans 1
	cp orders-results/trials.csv tests/data/our-four-sample.csv
	rm -rf orders-results

.venv/has-%: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[$*]"
	touch $@
