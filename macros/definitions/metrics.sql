{#
    The one definition of each metric. To add a metric, add an entry here.

    label       what its mean over lists is called
    cutoff      whether it takes @k: required, optional or never
    words       its formula for people; {top} stands for "the top k" or "the list"
    formula     its formula over {k}, n_relevant, n_results and the sums of sums.sql; a pair is a ratio, 0 when the denominator is 0.
                A `/` of your own needs a double on one side, as some engines divide integers whole. `explain` follows the first sum down the list
    best        its value for the best list, if {r} relevant documents, of which {fitting} fit the cutoff, keep that below 1
    random      its mean over every order of a list, as a ratio: a term to add up over rm_rank_chances, and a divisor, in which
                {ideal} is the best order's sum of 1 / ln(rank + 1). Optional; see scoring/random_order.sql
    graded      set if it reads the size of a grade, so that `random` holds only for labels of 0 and 1
    highest_grade
                the highest grade that it can take, or the option that holds it; a higher one stops the query
    bounds      its lowest and highest value, if those are not 0 and 1; none is no bound
    direction   set to lower if lower is better
    unlabelled  set if it does not depend on labels, so that every valid list has it
#}
{% macro _metric_definitions() %}
    {% do return({
        'ap': {
            'label': 'MAP', 'cutoff': 'optional',
            'words': 'The sum of precision at each relevant rank in {top}, over R.',
            'formula': ('{precision_sum}', 'n_relevant'), 'best': '{fitting} / {r}',
            'random': ('hit_chance * hits_so_far / rank', 'n_relevant'),
        },
        'ap_capped': {
            'label': 'Capped MAP', 'cutoff': 'required',
            'words': 'The sum of precision at each relevant rank in {top}, over the smaller of R and {k}.',
            'formula': ('{precision_sum}', 'least(n_relevant, {k})'),
            'random': ('hit_chance * hits_so_far / rank', 'least(n_relevant, {k})'),
        },
        'ap_hits': {
            'label': 'MAP over hits', 'cutoff': 'required',
            'words': 'The sum of precision at each relevant rank in {top}, over the number of those ranks.',
            'formula': ('{precision_sum}', '{hits}'),
        },
        'rr': {
            'label': 'MRR', 'cutoff': 'optional',
            'words': 'One over the rank of the first relevant document in {top}; 0 if there is none.',
            'formula': ('1', '{first_hit}'),
            'random': ('first_chance / rank', '1'),
        },
        'precision': {
            'label': 'Precision', 'cutoff': 'required',
            'words': 'The relevant documents in {top}, over {k}, however many results were shown.',
            'formula': ('{hits}', '{k}'), 'best': '{fitting} / {k}',
            'random': ('hit_chance', '{k}'),
        },
        'recall': {
            'label': 'Recall', 'cutoff': 'optional',
            'words': 'The relevant documents in {top}, over R.',
            'formula': ('{hits}', 'n_relevant'), 'best': '{fitting} / {r}',
            'random': ('hit_chance', 'n_relevant'),
        },
        'f1': {
            'label': 'F1', 'cutoff': 'required',
            'words': 'The harmonic mean of precision and recall in {top}.',
            'formula': ('2 * {hits}', '{k} + n_relevant'), 'best': '2 * {fitting} / ({k} + {r})',
            'random': ('2 * hit_chance', '{k} + n_relevant'),
        },
        'hit': {
            'label': 'Hit rate', 'cutoff': 'required',
            'words': '1 if {top} holds a relevant document, otherwise 0.',
            'formula': 'least({hits}, 1)',
            'random': ('first_chance', '1'),
        },
        'dcg': {
            'label': 'DCG', 'cutoff': 'optional', 'bounds': [0, none],
            'words': 'The sum over {top} of grade / log2(rank + 1). Negative grades gain 0.',
            'formula': '{gain}',
            'random': ('hit_chance * ln(2e0) / ln(rank + 1)', '1'), 'graded': true,
        },
        'ndcg': {
            'label': 'NDCG', 'cutoff': 'optional',
            'words': 'The sum over {top} of grade / log2(rank + 1), over that of the best order of all known labels.',
            'formula': ('least({gain}, {ideal_gain})', '{ideal_gain}'),
            'random': ('hit_chance / ln(rank + 1)', '{ideal}'), 'graded': true,
        },
        'dcg_exp': {
            'label': 'Exponential DCG', 'cutoff': 'optional', 'bounds': [0, none], 'highest_grade': ranking_metrics._max_exponent(),
            'words': 'The sum over {top} of (2^grade - 1) / log2(rank + 1). Negative grades gain 0.',
            'formula': '{exp_gain}',
            'random': ('hit_chance * ln(2e0) / ln(rank + 1)', '1'), 'graded': true,
        },
        'ndcg_exp': {
            'label': 'Exponential NDCG', 'cutoff': 'optional', 'highest_grade': ranking_metrics._max_exponent(),
            'words': 'The sum over {top} of (2^grade - 1) / log2(rank + 1), over that of the best order of all known labels.',
            'formula': ('least({exp_gain}, {ideal_exp_gain})', '{ideal_exp_gain}'),
            'random': ('hit_chance / ln(rank + 1)', '{ideal}'), 'graded': true,
        },
        'err': {
            'label': 'ERR', 'cutoff': 'required', 'highest_grade': 'max_grade',
            'words': 'The expected value of 1 / rank where a reader of {top} stops, with chance (2^grade - 1) / 2^max_grade at each result.',
            'formula': '{expected_stop}',
        },
        'judged': {
            'label': 'Judged', 'cutoff': 'required',
            'words': 'The share of the results shown in {top} that have a label; null if none is shown.',
            'formula': '{judged_slots} / nullif({shown_slots}, 0)',
        },
        'rprec': {
            'label': 'R-precision', 'cutoff': 'never',
            'words': 'The relevant documents in the top R, over R.',
            'formula': ('{hits_in_r}', 'n_relevant'),
            'random': ('case when rank <= n_relevant then hit_chance end', 'n_relevant'),
        },
        'bpref': {
            'label': 'Bpref', 'cutoff': 'never',
            'words': 'For each relevant document shown, 1 - min(n, R) / min(N, R), summed and divided by R. '
                ~ 'N counts the documents judged not relevant (negative grades apart), and n those of them ranked higher.',
            'formula': ('{preferences}', 'n_relevant'),
        },
        'rbp': {
            'label': 'RBP', 'cutoff': 'never',
            'words': 'The sum of (1 - p) * p^(rank - 1) over the relevant ranks, where p is rbp_persistence.',
            'formula': '{attention}', 'best': '1 - exp(greatest({r} * ln({rbp_persistence}), -200))',
            'random': ('hit_chance * (1 - {rbp_persistence}) * exp(greatest((rank - 1) * ln({rbp_persistence}), -200))', '1'),
        },
        'first_rank': {
            'label': 'First hit rank', 'cutoff': 'optional', 'bounds': [1, none], 'direction': 'lower',
            'words': 'The rank of the first relevant document in {top}; null if there is none.',
            'formula': 'nullif({first_hit}, 0)',
        },
        'zero_results': {
            'label': 'Zero results', 'cutoff': 'never', 'direction': 'lower', 'unlabelled': true,
            'words': '1 if nothing was shown, otherwise 0. Every valid list counts, judged or not.',
            'formula': 'case when n_results = 0 then 1 else 0 end',
        },
    }) %}
{% endmacro %}
