# Every target first installs the locked tools it needs into this checkout.

# Variables given on the command line reach programs through the environment, exactly as typed:
# neither make nor the shell expands them.
GIVEN := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
$(foreach name,$(GIVEN),$(eval override $(name) := $$(value $(name)))$(eval export $(name)))
MAKEOVERRIDES :=

PYTHON ?= python3
UV_VERSION := 0.13.15
UV_HOME := .tools/uv-$(UV_VERSION)
UV := $(UV_HOME)/bin/uv
SYNC := $(UV) sync --quiet --locked --inexact
TRINO_VERSION := 434
TRINO := .tools/trino-$(TRINO_VERSION)
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=2

export PYTHONPATH := integration_tests
export DO_NOT_TRACK := 1
export DBT_SEND_ANONYMOUS_USAGE_STATS := false
# Without cached bytecode, dbt takes several times as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo evaluate test test-engines lint bench engine-tools test-tools trino

demo: $(UV)
	$(SYNC)
	$(BIN)/ranking-metrics demo --output integration_tests --report integration_tests/target/dashboard.html

# make evaluate RESULTS=run.csv JUDGMENTS=labels.csv BASELINE=bm25
# Only what follows `make` is passed on: COLUMNS, OUTPUT and the like may be set for other reasons.
SETTINGS := $(filter-out PYTHON UV UV_% SYNC BIN,$(GIVEN))
evaluate: $(UV)
	@$(SYNC)
	@$(BIN)/python -m evaluate $(foreach name,$(SETTINGS),"$(name)=$${$(name)}")

test: lint
	UV_PROJECT_ENVIRONMENT=.venv-dbt111 $(SYNC) --no-default-groups --group dbt111
	$(UV) venv --quiet --allow-existing .venv-dbt2
	$(UV) pip sync --quiet --python .venv-dbt2 --require-hashes integration_tests/requirements-dbt2.txt
	$(PYTEST) -m "not sqlfluff and not cloud"

# make test-engines ENGINE=spark
test-engines: engine-tools trino
	$(PYTEST) --engines=spark,clickhouse,trino -m "engine and not sqlfluff" -k "$$ENGINE" $(if $(ENGINE),--longer)

lint: test-tools
	$(BIN)/sqlfluff lint integration_tests
	$(PYTEST) -m sqlfluff --engines=duckdb
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# make bench ARGS="--only sql shapes --engines duckdb --scale 0.1"
bench: test-tools
	$(SYNC) --group spark
	$(BIN)/python -m benchmark $$ARGS

engine-tools: test-tools
	$(SYNC) --group spark --group clickhouse --group trino --group snowflake --group bigquery

test-tools: $(UV)
	$(SYNC) --group test --group semantic

# Without micromamba nothing is installed, and Trino's tests say so.
trino: $(if $(shell command -v micromamba),$(TRINO)/bin/trino-server)

$(TRINO)/bin/trino-server:
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(TRINO)" --override-channels --channel conda-forge trino-server=$(TRINO_VERSION)

$(UV):
	$(PYTHON) -m venv $(UV_HOME)
	$(UV_HOME)/bin/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)
