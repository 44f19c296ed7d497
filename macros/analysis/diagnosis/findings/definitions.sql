{#
    The one definition of each finding. To add a finding, add an entry here and a row to docs/reference.md.

    applies      whether the configuration gives it a meaning; if not, nothing is computed for it
    about        ranker, day or all: what has a row of its own
    metric       one of the configured metrics, or the column that names one
    evidence     a CTE of evidence.sql, whose columns the next four read
    figure, threshold
                 the finding is raised where the figure passes the threshold
    provided     a further condition, where a healthy log can pass the threshold
    observation  see _sentence
#}
{% macro _finding_definitions(plan) %}
    {% set telling = ranking_metrics._telling_metrics(plan) %}
    {% set ap, judged, deepest = telling.ap, telling.judged, telling.deepest %}
    {% set ap_label = ap.label if ap else '' %}
    {% set share = ranking_metrics._ratio %}
    {# A held-out set lists relevant documents alone, so its coverage is only its precision. #}
    {% set has_verdicts = not modules.re.fullmatch('(?:[0-9.]+|true)$', plan.judgment_roles.get('grade', '') | lower) %}
    {# Many searches end without a click. A log of clicked rows alone holds each of those as an empty list. #}
    {% set without_clicks = '0.8' %}
    {% set has_experiments = ranking_metrics._setting('experiments', plan.surface) %}

    {% do return({
        'no_lists': {
            'about': 'all', 'evidence': 'rm_window_tallies',
            'figure': 'n_lists', 'threshold': '= 0',
            'observation': 'The window holds no list.',
            'why': 'Nothing was measured, so the lack of other findings says nothing.',
            'remedy': 'Check that the source has rows with a date that is not in the future, and that window_end is not before or long after them.',
        },
        'ranks_start_at_zero': {
            'applies': 'rank' in plan.roles, 'about': 'ranker', 'evidence': 'rm_ranker_tallies',
            'figure': share('n_from_zero', 'n_with_rows'), 'threshold': '> 0', 'provided': 'counts_from_zero = 1',
            'observation': 'Ranks seem to start at zero: {n_from_zero:count} of {n_with_rows:count} lists with results '
                ~ '({figure:percent}) have a rank below 1.',
            'why': 'Those lists are left out, and the others are scored one place too high, so every mean is wrong. The gates fail on this.',
            'remedy': 'In ' ~ ranking_metrics._var_name('columns', plan.surface) ~ ', map rank to position + 1, or to null where a '
                ~ 'number below 1 means not shown. Then score the stored days again.',
        },
        'no_judgment_matched': {
            'applies': plan.has_judgments and plan.metrics | rejectattr('unlabelled') | list, 'about': 'ranker', 'evidence': 'rm_ranker_tallies',
            'figure': share('n_unmatched', 'n_shown'), 'threshold': '> 0',
            'observation': '{n_unmatched:count} of {n_shown:count} lists with results ({figure:percent}) are from days on which '
                ~ 'no document of this ranker earned anything from the judgments.',
            'why': 'The ids probably differ on the two sides. The scores and the verdicts then say nothing about the ranking.',
            'remedy': 'Run explain on one list, and compare its doc_id and its query key with those of the judgments. '
                ~ 'Look for chunk suffixes, prefixes, case and 7 against 007, and map an expression that makes them alike.',
        },
        'judgments_disagree': {
            'applies': plan.has_judgments and has_verdicts, 'about': 'all', 'evidence': 'rm_judgment_tallies',
            'figure': share('n_disputed', 'n_pairs'), 'threshold': '> 0',
            'observation': '{n_disputed:count} of {n_pairs:count} judged pairs of query key and document ({figure:percent}) were given different grades.',
            'why': 'The highest grade counts, so every generous vote raises the scores and no strict one lowers them.',
            'remedy': 'Settle each pair with judgments_from_votes, and use its output as the judgments. Its rule max keeps the highest grade, if that is meant.',
        },
        'partly_scored': {
            'about': 'all', 'metric': 'metric_name', 'evidence': 'rm_lacking_columns',
            'figure': share('n_lacking', 'n_lists'), 'threshold': '> 0',
            'observation': '{n_lacking:count} of {n_lists:count} lists ({figure:percent}) were scored without {shown_name:text}.',
            'why': 'Its figures cover fewer days or lists than the others beside it, so the two cannot be compared.',
            'remedy': 'A run scores again all that the source still has. For the rest, shorten window_days, or wait until those days leave the window.',
        },
        'one_relevant_document': {
            'applies': ap, 'about': 'all', 'metric': ap, 'evidence': 'rm_window_tallies',
            'figure': share('n_one_relevant', 'n_scored'), 'threshold': '> 0.5',
            'observation': '{figure:percent} of the {n_scored:count} lists with a relevant document have exactly one.',
            'why': 'With one relevant document, average precision is the reciprocal rank. MAP then says little more than MRR, '
                ~ 'and their agreement is not a second piece of evidence.',
            'remedy': 'Report MRR and take MAP out of the metrics, or label more documents for each query.',
        },
        'low_label_coverage': {
            'applies': has_verdicts, 'about': 'ranker', 'metric': judged, 'evidence': 'rm_ranker_coverage',
            'figure': 'coverage', 'threshold': '< 0.7',
            'observation': '{figure:percent} of the results in the top ' ~ judged.k ~ ' have a label.',
            'why': 'An unjudged result earns nothing, so the scores describe the labels as much as the ranker.',
            'remedy': 'Label the pairs in label_queue. Until then, read bpref, which ignores unjudged results.',
        },
        'uneven_label_coverage': {
            'applies': has_verdicts and 'ranker' in plan.roles, 'about': 'ranker', 'metric': judged, 'evidence': 'rm_ranker_coverage',
            'figure': '(best_coverage - coverage)', 'threshold': '> 0.05',
            'observation': '{coverage:percent} of the results in the top ' ~ judged.k ~ ' have a label, '
                ~ 'against {best_coverage:percent} for the best covered ranker.',
            'why': 'This ranker is punished for showing documents that nobody has judged, however good they are.',
            'remedy': 'Label the pairs in label_queue before you trust a comparison with this ranker.',
        },
        'missing_judged_queries': {
            'applies': plan.has_judgments and (plan.options.population == 'judgments' or ranking_metrics._model_design(plan) == 'paired'),
            'about': 'ranker', 'evidence': 'rm_ranker_answers',
            'figure': share('n_missing', 'n_expected'), 'threshold': '> 0.01',
            'observation': 'The ranker has no list for {n_missing:count} of {n_expected:count} judged queries ({figure:percent}).',
            'why': 'They count as 0, so the scores mix a failure to answer with the quality of the answers.'
                if plan.options.population == 'judgments'
                else 'They are left out of its means, so a ranker that fails on hard queries looks better for it.',
            'remedy': 'Run the ranker on them, and check that both sides spell the keys alike.'
                ~ ('' if plan.options.population == 'judgments' else ' To count them as 0, set population to judgments.'),
        },
        'many_unjudged_lists': {
            'applies': plan.has_judgments and plan.options.if_unjudged == 'exclude', 'about': 'ranker', 'evidence': 'rm_ranker_tallies',
            'figure': share('n_unjudged', 'n_valid'), 'threshold': '> 0.2',
            'observation': '{n_unjudged:count} of {n_valid:count} valid lists ({figure:percent}) are left out, because their query key has no judgments.',
            'why': 'The means describe only the judged queries, which are usually the frequent and easy ones.' if 'query_key' in plan.roles
                else 'If the judgments are clicks or other events, these are the searches in which nobody found anything, so the means are far too high.',
            'remedy': 'Check that both sides spell the keys alike, and label a sample of the other queries. If the judgments are events, use from_events.'
                if 'query_key' in plan.roles
                else 'For events, use from_events, or set if_unjudged to zero. Otherwise check that both sides spell the ids alike, and label more queries.',
        },
        'many_invalid_lists': {
            'about': 'ranker', 'evidence': 'rm_ranker_tallies',
            'figure': share('n_invalid', 'n_lists'), 'threshold': '> 0.01',
            'observation': '{n_invalid:count} of {n_lists:count} lists ({figure:percent}) are invalid.',
            'why': 'Invalid lists are left out of every mean, and they are seldom a random sample.',
            'remedy': 'Read the column problem of query_daily, which names each cause and its remedy. Then backfill those days.',
        },
        'many_empty_lists': {
            'about': 'ranker', 'evidence': 'rm_ranker_tallies',
            'figure': share('n_empty', 'n_valid'), 'threshold': '> 0.2',
            'provided': '(logs_every_result = 1 or ' ~ share('n_empty', 'n_valid') ~ ' > ' ~ without_clicks ~ ')',
            'observation': '{n_empty:count} of {n_valid:count} valid lists ({figure:percent}) show no result.',
            'why': 'An empty list scores 0, so the means follow how often anything is found and hide how well it is ordered.',
            'remedy': 'Look at the lists of query_daily with n_results = 0 for timeouts, strict filters, or a null rank or score on rows that were shown.',
        },
        'many_lists_without_relevant': {
            'about': 'ranker', 'evidence': 'rm_ranker_tallies',
            'figure': share('n_no_relevant', 'n_no_relevant + n_scored'), 'threshold': '> ' ~ ('0.2' if plan.has_judgments else without_clicks),
            'observation': '{n_no_relevant:count} lists, {figure:percent} of those with results to score, have no known relevant document.',
            'why': 'No order can score on them, so they pull every mean towards 0.' if plan.options.if_no_relevant == 'zero'
                else 'They are left out, so the means describe only part of the traffic.',
            'remedy': 'Check that the labels arrive, and that min_grade is not too high. The option if_no_relevant decides whether these lists count.',
        },
        'ties_decide_score': {
            'applies': 'score' in plan.roles and telling.quality, 'about': 'ranker', 'metric': 'measured.metric', 'evidence': 'rm_tie_gaps',
            'figure': 'gap', 'threshold': '> 0.01', 'provided': 'place = 1',
            'observation': 'On recent lists, {metric_label:text} is {best_value:score} with tied results in their best order '
                ~ 'and {worst_value:score} in their worst.',
            'why': 'Any value between the two is an accident of tie_break, and may not be the order that people saw.',
            'remedy': 'Log the position that was shown and map it as rank, or store the scores with all their digits.',
        },
        'map_near_zero': {
            'applies': ap, 'about': 'ranker', 'metric': ap, 'evidence': 'rm_ranker_means',
            'figure': (ap.column if ap else '') ~ '_mean', 'threshold': '< 0.005',
            'observation': ap_label ~ ' is {figure:score}.',
            'why': 'Few working rankers score so low. More often the labels do not meet the results.',
            'remedy': 'Run explain on one list. Look for ids that are spelt differently on the two sides, and for a distance mapped as score without a minus sign.',
        },
        'map_near_one': {
            'applies': ap, 'about': 'ranker', 'metric': ap, 'evidence': 'rm_ranker_means',
            'figure': (ap.column if ap else '') ~ '_mean', 'threshold': '> 0.98',
            'observation': ap_label ~ ' is {figure:score}.',
            'why': 'Few rankers score so high, and a metric at its ceiling cannot show an improvement.',
            'remedy': 'Run explain on one list. Look for labels that leak into the ranking, and for ranks that were renumbered after dropping irrelevant rows.',
        },
        'k_deeper_than_lists': {
            'applies': deepest, 'about': 'ranker', 'metric': deepest, 'evidence': 'rm_ranker_tallies',
            'figure': share('n_short', 'n_shown'), 'threshold': '> 0.9', 'provided': 'logs_every_result = 1',
            'observation': '{figure:percent} of the lists with results have fewer than ' ~ (deepest.k if deepest else '')
                ~ '. The longest has {longest:count}.',
            'why': 'The ranks that are missing count as misses, so the score is not comparable with one from lists of full length.',
            'remedy': 'Log or retrieve more results, or lower the cutoff to what is shown.',
        },
        'few_units': {
            'about': 'ranker', 'metric': telling.first, 'evidence': 'rm_ranker_means',
            'figure': 'measured.' ~ telling.first.column ~ '_effective_units', 'threshold': '< 19.5',
            'observation': 'The mean rests on {' ~ telling.first.column ~ '_units:count} units, which weigh as much as {figure:count} of equal traffic.',
            'why': 'With so few independent units the interval is rough, and one of them can move the mean.',
            'remedy': 'Add queries or lengthen the window. If a few keys hold most of the traffic, set average_over to query_key.',
        },
        'volume_collapsed': {
            'about': 'day', 'evidence': 'rm_compared_volumes',
            'figure': share('n_lists', 'usual_lists'), 'threshold': '< 0.25',
            'provided': 'usual_lists >= 20 and (most_on_weekday is null or n_lists < 0.25 * most_on_weekday)',
            'observation': 'The day has {n_lists:count} lists, {figure:percent} of the usual {usual_lists:count}.',
            'why': 'Part of the log is probably missing, and what is left may not be typical.',
            'remedy': 'Check that the day was loaded in full. Once it is, score it again with backfill_start and backfill_end.',
        },
        'labels_stopped': {
            'applies': not plan.has_judgments, 'about': 'day', 'evidence': 'rm_compared_volumes',
            'figure': share('n_labelled', 'n_labelled_due'), 'threshold': '< 0.1', 'provided': ranking_metrics._labels_stopped('n_labelled', 'n_labelled_due'),
            'observation': 'The labels seem to have stopped: {n_labelled:count} lists have a relevant document, where {n_labelled_due:count} were due.',
            'why': 'Lists without labels pull every mean towards 0, whatever the ranker does.',
            'remedy': 'Check that clicks or grades still arrive, and backfill the day once they have. If they are always late, set settle_days.',
        },
        'broken_split': {
            'applies': has_experiments, 'about': 'all', 'evidence': 'rm_experiment_health',
            'figure': 'srm_p', 'threshold': '< ' ~ ranking_metrics._broken_split(),
            'observation': 'The arms of the experiment {experiment:text} do not have the shares of units that were meant.',
            'why': 'Whatever took units out of one arm may have taken the easy or the hard ones, so its verdicts are invalid.',
            'remedy': 'Look for an arm that fails, redirects or is logged differently, then start again. After a ramp, set split_from. If users were assigned, map unit.',
        },
        'many_crossed_units': {
            'applies': has_experiments, 'about': 'all', 'evidence': 'rm_experiment_health',
            'figure': 'crossed_share', 'threshold': '> 0.05',
            'observation': 'In the experiment {experiment:text}, {figure:percent} of the units were in both the baseline and another arm.',
            'why': 'What people saw in one arm changes what they do in the other, and the unit is probably not what was randomized.',
            'remedy': 'Map unit to the id that decides the arm, and keep each id in one arm. After a ramp, set split_from.',
        },
        'experiment_without_lists': {
            'applies': has_experiments, 'about': 'all', 'evidence': 'rm_experiment_health',
            'figure': 'case when first_empty_arm is not null then 0 end', 'threshold': '= 0',
            'observation': 'The experiment {experiment:text} has begun, but on no day did both the baseline and {first_empty_arm:text} have a scored list.',
            'why': 'An arm without lists cannot be compared, however long the experiment runs.',
            'remedy': 'Check its dates, that its arms are spelt as in the log, and that arm names the ranker or the segment that holds them.',
        },
    }) %}
{% endmacro %}


{# The metrics that findings speak of. `judged` need not be among those configured, and `ap` and `deepest` may be none. #}
{% macro _telling_metrics(plan) %}
    {% set quality = ranking_metrics._quality_metrics(plan.metrics) %}
    {% set cut = quality | selectattr('k') | list %}
    {% do return({
        'quality': quality,
        'first': (quality or plan.metrics)[0],
        'ap': quality | selectattr('family', 'in', ['ap', 'ap_capped', 'ap_hits']) | first | default(none),
        'deepest': cut | selectattr('k', 'equalto', cut | map(attribute='k') | max) | first if cut else none,
        'judged': plan.metrics | selectattr('family', 'equalto', 'judged') | first | default(none)
            or ranking_metrics._metrics('judged@' ~ (cut[0].k if cut else 10))[0],
    }) %}
{% endmacro %}
