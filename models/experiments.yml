version: 2

models:
  - name: ranking_metrics__experiments
    description: >
      Each arm of each experiment against its baseline, for each metric and segment value, with a decision that may be read
      every day. Built when the var experiments is set. Filter on is_deciding for the rows that decide.
    columns:
      - &experiment
        name: experiment
        description: The experiment's name.
      - name: arm
        description: The arm that is compared with the baseline. Null if none is named and none has been seen.
      - &metric
        name: metric
        description: "{{ doc('ranking_metrics__metric') }}"
      - name: metric_label
        description: "{{ doc('ranking_metrics__metric_label') }}"
      - name: direction
        description: "{{ doc('ranking_metrics__direction') }}"
      - name: segment
        description: "{{ doc('ranking_metrics__segment') }}"
      - name: segment_value
        description: "{{ doc('ranking_metrics__segment_value') }}"
      - name: baseline
        description: The arm that the others are compared with.
      - name: state
        description: planned, running or ended, by the newest stored day.
      - name: is_deciding
        description: Whether this is the overall row of the metric that decides.
      - name: per
        description: unit if the means are of each unit's sum over the experiment, as those of totals are, and otherwise list.
      - name: baseline_value
        description: The baseline's mean, with the days weighted and the units' past allowed for as they are in delta.
      - name: value
        description: The arm's mean, worked out alike.
      - &delta
        name: delta
        description: The arm's mean minus the baseline's, compared day by day. Units are compared with those that entered on the same day.
      - name: relative_delta
        description: delta as a share of baseline_value.
      - &ci_low
        name: ci_low
        description: The lower end of delta's interval, which allows for being read every day. Null with too few units.
      - &ci_high
        name: ci_high
        description: The upper end of delta's interval.
      - name: p_value
        description: Two-sided, for no difference, allowing for being read every day. Null with too few units.
      - name: p_adjusted
        description: p_value after Holm's correction over the rows of one experiment, metric and segment.
      - &verdict
        name: verdict
        description: better, worse or inconclusive; invalid if an arm fell silent, if the split is broken, or if one arm has more invalid lists.
      - name: margin
        description: On the overall row of a guardrail, how much worse the metric may get.
      - name: guardrail
        description: On that row, within if the interval rules out a loss beyond the margin, beyond if it shows one, and otherwise open.
      - &decision
        name: decision
        description: On the overall row of the metric that decides, ship, do_not_ship, wait or fix.
      - name: reason
        description: What to do and why, in a sentence or a few.
      - name: srm_p
        description: The chi-squared test of the arms' units against the split that was meant. If a mean decides, the assigned units that have lists are tested too. Null without a split, or with too few units.
      - name: planned_share
        description: The arm's share of the units of the split, as it was meant. This and the next three are null where srm_p is.
      - name: seen_share
        description: The share that it has.
      - name: baseline_planned_share
        description: The baseline's share, as it was meant.
      - name: baseline_seen_share
        description: The share that the baseline has.
      - name: n_units
        description: The arm's units, on the days on which both it and the baseline had lists or, per unit, new units.
      - name: n_baseline_units
        description: The baseline's units on those days.
      - name: n_crossed_units
        description: The units that were in both. Per unit or with assignments, those of the two arms that were in a second arm since split_from.
      - name: n_invalid
        description: The invalid lists of the arm and the baseline, which are not compared.
      - name: n_lists
        description: The arm's valid lists, without those of units that were scaled down.
      - name: n_baseline_lists
        description: The same for the baseline.
      - name: n_capped_units
        description: The experiment's units that, on some day, had so many more lists or so much larger a total than the others that they were scaled down.
      - name: capped_unit
        description: The heaviest of them, as text.
      - name: first_day
        description: The experiment's first day with lists.
      - name: last_day
        description: The experiment's last day with lists.
      - name: min_detectable_delta
        description: The smallest true delta that this look would detect four times in five.
      - name: variance_reduction
        description: The share of delta's variance that the units' past removed. Null if there was no adjustment.
      - &inputs
        name: _inputs
        description: Private. A digest of what the experiment's rows were made from. While it is the same, a run keeps them.

  - name: ranking_metrics__experiment_days
    description: >
      Each arm's overall result for each metric, as it stood after each day of its experiment. Built when the var
      experiments is set.
    columns:
      - *experiment
      - name: arm
        description: The arm that is compared with the baseline.
      - *metric
      - name: query_date
        description: The last day that the row counts.
      - *delta
      - *ci_low
      - *ci_high
      - *verdict
      - *decision
      - *inputs
