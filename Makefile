PYTHON ?= python3
CORES ?= all
UV := .tools/bin/uv
BIN := .venv/bin

.PHONY: all test test-slow lint dashboard benchmark docs generated

# Every study, with its figure and claims, and the report. FULL=1 selects the papers' sizes.
all: .venv/ready
	$(BIN)/gridkin reproduce $(if $(filter all,$(CORES)),,--cores $(CORES)) $(if $(FULL),--full)

test: .venv/ready
	$(BIN)/pytest --numprocesses auto --dist loadfile

# What takes too long for every change: every study, their claims under wrong rules, ARM, and the lowest versions.
test-slow: .venv/ready
	$(BIN)/pytest --numprocesses auto -m slow

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dashboard: .venv/ready
	$(BIN)/gridkin dashboard results

benchmark: .venv/ready
	$(UV) sync --frozen --inexact --group benchmark
	$(BIN)/python -m benchmarks

# The pages that are generated from the types and from the results.
docs: all
	$(BIN)/python -m docs.generate

# Only the files that follow from the types and from uv.lock, which needs no results.
generated: .venv/ready
	$(BIN)/python -m docs.generate --sources-only

.venv/ready: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --inexact --python $(PYTHON)
	touch $@

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv
