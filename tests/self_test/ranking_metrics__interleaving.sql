{# The worked examples as interleaved lists, in which the baseline has the even ranks. #}
{% if ranking_metrics._configure_self_test() %}
{{ ranking_metrics._wrong_answers(
    'interleaving',
    {'contests': ranking_metrics.interleaving(
        ranking_metrics._example('clicks'), baseline='even', columns={'team': "case when mod(rank, 2) = 0 then 'even' else 'odd' end"}
    )},
    subject=['ranker'],
    quantities=['wins', 'ties', 'losses', 'n_invalid', 'preference', 'p_value'],
) }}
{% endif %}
