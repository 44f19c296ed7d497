version: 2

models:
  - name: ranking_metrics__changes
    description: >
      Why each mean moved: the newest change_days settled days against as many before them. Over the values of one segment,
      quality_effect and mix_effect add up to the overall delta.
    columns:
      - name: ranker
        description: "{{ doc('ranking_metrics__ranker') }}"
      - name: metric
        description: "{{ doc('ranking_metrics__metric') }}"
      - name: metric_label
        description: "{{ doc('ranking_metrics__metric_label') }}"
      - name: direction
        description: "{{ doc('ranking_metrics__direction') }}"
      - name: segment
        description: all for the overall row, one of the configured segments, or query_key.
      - name: segment_value
        description: The segment's value as text. Query keys are cut to the 20 with the largest effects, and (other) stands for the rest.
      - name: share_before
        description: The value's share of the weight in the earlier period.
      - name: share_after
        description: Its share in the later period.
      - name: value_before
        description: Its mean in the earlier period, or null if it had no list.
      - name: value_after
        description: Its mean in the later period.
      - name: delta
        description: value_after minus value_before.
      - name: ci_low
        description: The lower end of delta's interval. Null for query keys.
      - name: ci_high
        description: The upper end of that interval.
      - name: verdict
        description: better, worse or inconclusive, after Holm's correction over the rows of one metric and segment.
      - name: quality_effect
        description: How much the overall mean moved because this value's own mean did.
      - name: mix_effect
        description: How much it moved because this value's share did.
      - name: cause
        description: >
          mix or quality, on the one row of a ranker and metric that accounts for most of the overall change, if any does.
          The rule is that of alerts.
      - name: before_start
        description: The first day of the earlier period.
      - name: before_end
        description: Its last day.
      - name: after_start
        description: The first day of the later period.
      - name: after_end
        description: Its last day.
      - name: before_days
        description: The days of the earlier period on which the ranker has lists.
      - name: after_days
        description: Those of the later period.

  - name: ranking_metrics__alerts
    description: >
      The settled days of the window on which a mean was worse than its own history allows, with the likely cause, or on
      which its labels or its scores stopped. The newest day also has rows if it could not be checked. The test no_drop reads this table.
    columns:
      - name: query_date
        description: The day. Null while no day is settled.
      - name: ranker
        description: The ranker, or (all) for all rankers together.
      - name: metric
        description: "{{ doc('ranking_metrics__metric') }}"
      - name: metric_label
        description: "{{ doc('ranking_metrics__metric_label') }}"
      - name: segment
        description: "{{ doc('ranking_metrics__segment') }}"
      - name: segment_value
        description: "{{ doc('ranking_metrics__segment_value') }}"
      - name: value
        description: The day's mean.
      - name: expected
        description: The mean of the same weekday over the eight weeks before, leaving out days that stood out.
      - name: expected_low
        description: The lower end of the band that history allows.
      - name: expected_high
        description: Its upper end.
      - name: status
        description: alert, labels_stopped or scores_stopped, on which no_drop fails; too_few_lists or too_little_history, on which it warns.
      - name: cause
        description: >
          mix if a shift of traffic between the known values of one segment, or between query keys, accounts for most of the drop.
          Null if the row only warns. Otherwise quality.
      - name: cause_segment
        description: The segment of the value that the message names, query_key or ranker. Null if it names none.
      - name: cause_segment_value
        description: That value.
      - name: message
        description: What fell, from what to what, and where to look.
      - name: n_lists
        description: The lists of the series on that day.
      - name: incident
        description: A number that all the rows of one drop share, from 1 for the oldest in the table. Null if the row only warns.
      - name: incident_start
        description: The incident's first day, which may be up to three weeks before the window.
      - name: is_lead
        description: True on one row of each incident, which is the newest of the ranker and segment value that explain it best.
      - name: is_newest
        description: Whether no_drop looks at this row. It takes the newest day, and the newest full one.
      - name: window_start
        description: The first day that was checked.
      - name: window_end
        description: The newest settled day, but not today while that is loading.
