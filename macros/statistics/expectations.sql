{#
    What each day of a series should have been, from the same weekday of the eight weeks before it.

    The spread is that of those days, and of the other weekdays, around their own means. So it holds whatever moves the series from
    day to day, where a sampling error would shrink as traffic grows. No day of the last week plays a part, and a first pass finds
    the days that stood out, which the second leaves out: an outage or a lasting drop does not become the normal at once.

    rm_series_days has the columns of `keys` and `carried`, query_date, day_number, value, n_values, the `lowest` and `highest` single observation,
    and `obstacle`, which is null unless the day is not fit to be checked. rm_series_bands adds expected, low and high, which are
    null without enough history. `false_days` is the number of days in a year on which any series may leave its band on one side.
    The series that meet the condition `is_main` share half of those days, so that many minor ones cannot dull them.
#}
{% macro _expectation_ctes(keys, false_days, is_main, carried) %}
    {%- set double = ranking_metrics._dialect().double %}
    {%- set columns = keys + carried + ['query_date', 'day_number', 'value', 'n_values', 'lowest', 'highest', 'obstacle'] %}
    {%- set watched = 'count(case when obstacle is null then variance end)' %}
    {%- set n_peers = watched ~ ' over (partition by day_number, ' ~ is_main ~ ')' %}
    {%- set first_low, first_high = ranking_metrics._band('4') %}
{{ ranking_metrics._weekday_ctes('rm_rough', 'rm_series_days', keys, 'obstacle is null') | trim }},

{% call ranking_metrics._cte('rm_marked_days', 'A day of a series, marked as usual unless it stood out from the weeks before it.') %}
    select
        {{ ranking_metrics._lines(columns) }},
        case when obstacle is not null or value < {{ first_low }} or value > {{ first_high }} then 0 else 1 end as is_usual
    from rm_rough_spreads
{% endcall %},

{{ ranking_metrics._weekday_ctes('rm_usual', 'rm_marked_days', keys, 'is_usual = 1') | trim }},

{% call ranking_metrics._cte('rm_series_rates', "The same, with the root of -2 ln p, where p is its share of the day's chance of a false alarm.") %}
    select
        rm_usual_spreads.*,
        sqrt(2 * ln(
            365 / {{ double.format(false_days) }} * greatest({{ n_peers }}, 1)
            * case when {{ n_peers }} < {{ watched }} over (partition by day_number) then 2 else 1 end
        )) as rarity
    from rm_usual_spreads
{% endcall %},

{# The normal quantile is that of Abramowitz and Stegun, 26.2.22. -#}
{%- set low, high = ranking_metrics._band('(rarity - (2.30753 + 0.27061 * rarity) / (1 + 0.99229 * rarity + 0.04481 * rarity * rarity))') %}
{% call ranking_metrics._cte('rm_series_bands', 'The same, with the band that its history allows.') %}
    select
        rm_series_rates.*,
        {{ low }} as low,
        {{ high }} as high
    from rm_series_rates
{% endcall %}
{% endmacro %}


{# The days before a day that its band rests on: nine weeks, and four more for the first pass to mark the oldest of those. #}
{% macro _days_of_history() %}
    {% do return(90) %}
{% endmacro %}


{# From `days` to <prefix>_spreads, which has what is expected of each day, and the variance of its distance from that. #}
{% macro _weekday_ctes(prefix, days, keys, counts) %}
    {%- set series, double = keys | join(', '), ranking_metrics._dialect().double %}
    {%- set weeks = ' over (partition by ' ~ series ~ ', mod(day_number, 7) order by day_number range between 56 preceding and 7 preceding)' %}
    {%- set week = ' over (partition by ' ~ series ~ ' order by day_number range between 6 preceding and current row)' %}
    {%- set usual = 'case when ' ~ counts ~ ' then {0} end' %}
    {%- set count, total = 'count(' ~ usual.format('value') ~ ')' ~ weeks, 'sum(' ~ usual.format('value') ~ ')' ~ weeks %}
    {%- set freedom = 'sum(greatest(n_weeks - 1, 0))' ~ week %}
{% call ranking_metrics._cte(prefix ~ '_weekdays', 'A day of a series, with the sums of the same weekday over the eight weeks before it.') %}
    select
        {{ days }}.*,
        {{ count }} as n_weeks,
        {{ total }} / nullif({{ count }}, 0) as expected,
        sum({{ usual.format('value * value') }}){{ weeks }} - power({{ total }}, 2) / nullif({{ count }}, 0) as squares,
        sum({{ usual.format('1 / ' ~ double.format('n_values')) }}){{ weeks }} as inverse_sizes,
        max({{ usual.format('day_number') }}){{ weeks }} as last_usual_day
    from {{ days }}
{% endcall %},

{# A day with fewer observations than is usual is taken to vary more, in proportion. -#}
{% call ranking_metrics._cte(prefix ~ '_spreads', 'The same, with the spread of all seven weekdays.') %}
    select
        {{ prefix }}_weekdays.*,
        {{ double.format(freedom) }} as freedom,
        case
            when n_weeks >= 3 and {{ freedom }} >= 3
                then abs(sum(squares){{ week }}) / {{ freedom }} * (
                    greatest(sum(n_weeks){{ week }} / nullif(n_values * sum(inverse_sizes){{ week }}, 0), 1) + 1 / {{ double.format('n_weeks') }}
                )
        end as variance
    from {{ prefix }}_weekdays
{% endcall %}
{% endmacro %}


{#
    The ends of the band for the normal quantile `z`. Student's quantile is Bailey's closed form, which is close enough for a budget.
    Each end also allows for two of the day's most extreme observations, because counts of rare events are far from normal.
#}
{% macro _band(z) %}
    {% set freedom = 'greatest(freedom, 3)' %}
    {% set t_squared = '{1} * (exp(power({0}, 2) * ({1} - 1.5) / power({1} - 1, 2)) - 1)'.format(z, freedom) %}
    {% set margin = 'sqrt(variance * ' ~ t_squared ~ ') + ' ~ ranking_metrics._rounding_noise(9) ~ ' * (1 + abs(expected))' %}
    {% do return((
        'expected - (' ~ margin ~ ' + 2 * greatest(expected - lowest, 0) / nullif(n_values, 0))',
        'expected + (' ~ margin ~ ' + 2 * greatest(highest - expected, 0) / nullif(n_values, 0))',
    )) %}
{% endmacro %}
