"""from_events and catalogue_metrics, as far as a stand-in shows them."""

import pytest

from suite.catalogue import test_catalogue_metrics as catalogue
from suite.events import test_from_events as events
from suite.events import test_untidy_logs as untidy

pytestmark = pytest.mark.cloud("bigquery", "snowflake")

test_a_random_log = events.test_a_random_log_follows_the_rules
test_a_row_for_each_result = events.test_a_row_for_each_result_gives_the_same
test_catalogue_metrics = catalogue.test_a_random_log_follows_the_definitions
test_event_ids = untidy.test_an_event_id_tells_a_copy_from_a_second_sale
test_spellings = untidy.test_one_id_in_two_spellings_matches
test_outcomes = events.test_every_event_has_its_outcome
