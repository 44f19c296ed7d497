{# An experiment that has ended: a total per unit and a guardrail per list, both adjusted, and the test of the split. #}
{% if ranking_metrics._configure_self_test() %}
{{ ranking_metrics._wrong_answers(
    'experiments',
    ranking_metrics._example_experiment(ranking_metrics._experiment_answer_ctes, 'rm_experiment_answers'),
    subject=['metric', 'verdict'],
    quantities={
        'delta': 'computed.delta', 'ci_low': 'computed.ci_low', 'srm_p': 'computed.srm_p', 'n_units': 'computed.n_units',
        'variance_reduction': 'computed.variance_reduction', 'ships': "case when computed.decision = 'ship' then 1 else 0 end",
    },
) }}
{% endif %}
