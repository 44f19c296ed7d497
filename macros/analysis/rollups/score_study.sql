{# How scored lists are put to the statistics: its measures are the metrics, and a cell is a ranker and a group. #}

{#
    The study of a call's checked settings. `groups` maps each group's name in the output to its column in the scores.
    In between it goes by its place (group_1, group_2, ...), so that it cannot meet a name of ours.
#}
{% macro _score_study(metrics, groups, average_over, resamples, confidence, seed) %}
    {% set resamples = ranking_metrics._whole_number('resamples', resamples, 0, 100000) %}
    {% if resamples > 0 and resamples < 100 %}
        {% do ranking_metrics._refuse('resamples', resamples, '100 or more, as the percentiles of fewer are noise, or 0 for the jackknife alone') %}
    {% endif %}
    {% do return(dict(ranking_metrics._study(
        metrics,
        ['ranker'] + ranking_metrics._each('group_{0}', range(1, groups | length + 1)),
        per_item=ranking_metrics._one_of('average_over', average_over, ['list', 'query_key']) == 'query_key',
        confidence=ranking_metrics._number('confidence', confidence, 0, 1),
        resamples=resamples,
        seed=ranking_metrics._whole_number('seed', seed, 0, 10 ** 15),
    ), groups=groups)) %}
{% endmacro %}


{# The study of a model, with the settings of its surface. #}
{% macro _model_study(plan, groups={}, metrics=none) %}
    {% set setting, surface = ranking_metrics._setting, plan.surface %}
    {% do return(ranking_metrics._score_study(
        metrics or plan.metrics, groups,
        setting('average_over', surface), setting('resamples', surface), setting('confidence', surface), setting('seed', surface)
    )) %}
{% endmacro %}


{# The study of a call of summarize or compare. #}
{% macro _call_study(scores, metrics, measures, group_by, average_over, resamples, confidence, seed, unknown_arguments) %}
    {% do ranking_metrics._known_names('argument', unknown_arguments, ['metrics', 'measures', 'group_by', 'average_over', 'resamples', 'confidence', 'seed']) %}
    {% do ranking_metrics._relation('scores', scores) %}
    {% do ranking_metrics._allow_depth() %}
    {% set groups = ranking_metrics._group_names(group_by, [
        'metric', 'metric_label', 'value', 'ci_low', 'ci_high', 'baseline', 'baseline_value', 'delta', 'p_value', 'p_adjusted', 'verdict',
        'wins', 'ties', 'losses', 'min_detectable_delta', 'design', 'n_queries', 'n_units', 'n_baseline_units', 'n_pairs',
        'n_unmatched', 'n_missing', 'n_no_relevant', 'n_no_results', 'n_unjudged', 'n_invalid'
    ] + (['direction'] if measures else [])) %}
    {% do return(ranking_metrics._score_study(
        ranking_metrics._metrics(metrics, measures=ranking_metrics._column_measures(measures)),
        dict(zip(groups, groups)), average_over, resamples, confidence, seed
    )) %}
{% endmacro %}


{# The columns of group_by, as SQL. None may have the name of one of `outputs`. Otherwise `ranker`, which is always a group, is dropped. #}
{% macro _group_names(group_by, outputs) %}
    {% set groups = [] %}
    {% for name in ranking_metrics._names('group_by', group_by or []) | unique if name | lower != 'ranker' or 'ranker' in outputs %}
        {% if not modules.re.match('(?:[^\\W\\d]\\w*|"[^"]+"|`[^`]+`)$', name) or name.strip('"`') | lower in outputs %}
            {% do ranking_metrics._refuse('an entry of group_by', name, 'the name of a column, other than: ' ~ outputs | join(', ')) %}
        {% endif %}
        {% do groups.append(ranking_metrics._column_name(name)) %}
    {% endfor %}
    {% do return(groups) %}
{% endmacro %}


{# Stops at a column that the scores lack. Returns their columns, or none if they cannot be inspected. #}
{% macro _inspect_scores(study, scores) %}
    {% if not ranking_metrics._can_inspect(scores) %}
        {% do return(none) %}
    {% endif %}
    {% set present = ranking_metrics._describe(scores) %}
    {% set needed = ['ranker', 'query_key', 'unit', 'weight', 'status'] + study.measures | map(attribute='column') | list %}
    {% for column in needed + study.groups.values() | list if column.strip('"`') | lower not in present %}
        {% do ranking_metrics._fail(
            scores ~ " has no column '" ~ column ~ "'. Its columns are: " ~ present | join(', ')
            ~ '. The scores must be the output of query_metrics, with the metrics, measures and segments that are asked for here.'
        ) %}
    {% endfor %}
    {% do return(present | list) %}
{% endmacro %}


{# The scores as a relation for the study to read. By day, it has a query_date. #}
{% macro _checked_scores(study, scores) %}
    {% set columns = ranking_metrics._inspect_scores(study, scores) %}
    {% if not study.by_day or (columns is not none and 'query_date' in columns) %}
        {% do return(scores) %}
    {% endif %}
    {% set undated = 'select undated.*, ' ~ study.sql.date.format('null') ~ ' as query_date from {0} as undated' %}
    {% do return('(' ~ (study.sql.with_optional_date if columns is none else undated.replace('{0}', '(select * from {0})')).format(scores) ~ ') as scores') %}
{% endmacro %}


{# The study of a call, in which a list without a unit is one of its own. A paired comparison's units are keys. #}
{% macro _with_list_units(study, scores) %}
    {% set columns = ranking_metrics._inspect_scores(study, scores) %}
    {% if study.design == 'paired' or (columns is not none and 'query_id' not in columns) %}
        {% do return(study) %}
    {% endif %}
    {% set is_dated = study.by_day or 'query_date' in (columns or []) %}
    {% do return(dict(study, unit=ranking_metrics._unit_or_list((['query_date'] if is_dated else []) + ['ranker', 'query_id']))) %}
{% endmacro %}


{# The scores under the names that the statistics read. #}
{% macro _list_rows_cte(study, scores, name='rm_observed_rows') %}
{% call ranking_metrics._cte(name, 'A scored list, with its groups and measures numbered.', 'rescanned') %}
    select
        ranker,
        {%- for column in study.groups.values() %}
        {{ column }} as group_{{ loop.index }},
        {%- endfor %}
        {{ ranking_metrics._lines(
            (['query_date as observed_on'] if study.by_day else [])
            + ['query_key as item', study.get('unit', 'unit') ~ ' as unit', study.sql.double.format('weight') ~ ' as weight', 'status']
            + ranking_metrics._measure_columns(study)
        ) }}
    from {{ scores }}
{% endcall %}
{% endmacro %}


{# The columns that say what a row of the output is about, from the statistics' row called `found`. #}
{% macro _subject_columns(study) %}
    {% set columns = [ranking_metrics._found(study, 'ranker') ~ ' as ranker'] %}
    {% for name in study.groups %}
        {% do columns.append('found.group_' ~ loop.index ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(columns + [
        ranking_metrics._measure_text(study, 'name', 'found.measure') ~ ' as metric',
        ranking_metrics._measure_text(study, 'label', 'found.measure') ~ ' as metric_label',
    ]) %}
{% endmacro %}


{# Which way is better, as a list of one column or of none. A gate knows that of every metric, but not of a user's own measure. #}
{% macro _direction_column(study) %}
    {% set column = ranking_metrics._measure_text(study, 'direction', 'found.measure') ~ ' as direction' %}
    {% do return([column] if ranking_metrics._own_measures(study.measures) else []) %}
{% endmacro %}
