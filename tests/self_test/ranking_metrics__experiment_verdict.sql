{# An experiment that has ended: the day-by-day estimate, its test, and the test of the split. #}
{% if ranking_metrics._configure_self_test() %}
{{ ranking_metrics._wrong_answers(
    'experiments',
    ranking_metrics._example_experiment(ranking_metrics._experiment_answer_ctes, 'rm_experiment_answers'),
    subject=['arm', 'verdict'],
    quantities=['delta', 'p_value', 'srm_p', 'n_units'],
) }}
{% endif %}
