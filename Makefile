# Every target first installs the locked tools it needs into this checkout.

PYTHON ?= python3
UV_VERSION := 0.13.15
UV_HOME := .tools/uv-$(UV_VERSION)
UV := $(UV_HOME)/bin/uv
SYNC := $(UV) sync --quiet --locked --inexact
TRINO_VERSION := 434
TRINO := .tools/trino-$(TRINO_VERSION)
SPARK_JARS := .tools/spark-jars
BIN := .venv/bin
BIOME := integration_tests/lint/node_modules/.bin/biome
PAGE := cli/ranking_metrics/report/page
SLOW_ENGINES := spark,clickhouse,trino
PYTEST := $(BIN)/pytest --numprocesses=2

export PYTHONPATH := integration_tests
export DO_NOT_TRACK := 1
export DBT_SEND_ANONYMOUS_USAGE_STATS := false
# Without cached bytecode, dbt takes several times as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-engines test-all test-spark-formats lint lint-page bench engine-tools test-tools other-dbts trino spark-jars

demo: $(UV)
	$(SYNC)
	$(BIN)/python -m demo integration_tests

test: lint other-dbts
	$(PYTEST) -m "not cloud"

# make test-engines ENGINE=spark
test-engines: engine-tools trino spark-jars
	$(PYTEST) --engines=$(SLOW_ENGINES) -m engine -k "$$ENGINE" $(if $(ENGINE),--longer)

# The tests of both targets above in one run, so that neither worker waits for the other.
test-all: engine-tools other-dbts trino spark-jars
	$(PYTEST) --engines=duckdb,postgres,$(SLOW_ENGINES)

test-spark-formats: test-tools spark-jars
	$(SYNC) --group spark
	$(BIN)/pytest --engines=spark_cluster --all integration_tests/suite/spark
	$(BIN)/pytest --engines=spark_thrift --all integration_tests/suite/spark/test_thrift.py

lint: test-tools lint-page
	$(BIN)/sqlfluff lint integration_tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# The page's scripts share one scope, so their names are checked in one file.
lint-page: $(BIOME)
	$(BIOME) ci --error-on-warnings $(PAGE)
	cat $(PAGE)/*.js $(PAGE)/views/*.js > integration_tests/lint/page.js
	$(BIOME) lint --error-on-warnings --only=noUndeclaredVariables --only=noUnusedVariables --only=noRedeclare integration_tests/lint/page.js
	rm integration_tests/lint/page.js

$(BIOME): integration_tests/lint/package-lock.json
	npm ci --silent --prefix integration_tests/lint
	touch $@

# make bench ARGS="--only sql shapes --engines duckdb --scale 0.1"
bench: test-tools
	$(SYNC) --group spark
	$(BIN)/python -m benchmark $$ARGS

engine-tools: test-tools
	$(SYNC) --group spark --group clickhouse --group trino --group snowflake --group bigquery

test-tools: $(UV)
	$(SYNC) --group test --group semantic

other-dbts: $(UV)
	UV_PROJECT_ENVIRONMENT=.venv-dbt111 $(SYNC) --no-default-groups --group dbt111
	$(UV) venv --quiet --allow-existing .venv-dbt2
	$(UV) pip sync --quiet --python .venv-dbt2 --require-hashes integration_tests/requirements-dbt2.txt

# Without micromamba nothing is installed, and Trino's tests say so.
trino: $(if $(shell command -v micromamba),$(TRINO)/bin/trino-server)

$(TRINO)/bin/trino-server:
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(TRINO)" --override-channels --channel conda-forge trino-server=$(TRINO_VERSION)

# Likewise without Maven, for the tests of Delta and Iceberg.
spark-jars: $(if $(shell command -v mvn),$(SPARK_JARS))

$(SPARK_JARS): integration_tests/table_formats.pom.xml
	rm -rf $@ $@.part
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$(CURDIR)/$@.part"
	mv $@.part $@

$(UV):
	$(PYTHON) -m venv $(UV_HOME)
	$(UV_HOME)/bin/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)
