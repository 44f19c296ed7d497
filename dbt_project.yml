name: ranking_metrics
version: "0.1.0"
config-version: 2
require-dbt-version: [">=1.11.0", "<2.0.0"]

macro-paths: [macros]
model-paths: [models]
seed-paths: [seeds]
test-paths: [tests]
