{# A column called ranker, query_date or query_key changes the scores by playing that role or not, so the user must say which. #}

{# Those of `names` that the setting `given` neither maps nor sets to null, and whose column plays none of the `roles`. #}
{% macro _unclaimed_roles(names, given, roles) %}
    {% do return(names | reject('in', given or {}) | reject('in', roles.values() | list) | list) %}
{% endmacro %}


{# Stops if the relation has an `unclaimed` column. `setting` is the argument or the var that maps its roles. #}
{% macro _refuse_ignored_columns(relation, setting, unclaimed) %}
    {% set present = ranking_metrics._column_families(relation) if unclaimed and ranking_metrics._can_inspect(relation) else [] %}
    {% set ignored = unclaimed | select('in', present) | list %}
    {% set is_var = setting.startswith('ranking_metrics__') %}
    {% set mapped, unmapped = ('{0}: {0}', '{0}: null') if is_var else ("'{0}': '{0}'", "'{0}': none") %}
    {% if ignored %}
        {% do ranking_metrics._fail(
            relation ~ ' has a column that is named for a role and does not play it: ' ~ ignored | join(', ') ~ '. To use it, add {'
            ~ ranking_metrics._each(mapped, ignored) | join(', ') ~ '} to ' ~ setting ~ '. To ignore it, add {'
            ~ ranking_metrics._each(unmapped, ignored) | join(', ') ~ '}.'
            ~ (' Nothing was written. If scores are stored already, ignoring it keeps their meaning, and using it is a change of definition.' if is_var else '')
        ) %}
    {% endif %}
{% endmacro %}


{#
    The `from` and `where` that read an input. The columns of a CTE cannot be looked up, so the warehouse is made to refuse it:
    an `unclaimed` column is ambiguous beside one of the same name. Its error quotes the alias or the line, so both give the remedy.
#}
{% macro _from_input(relation, unclaimed, filter=none) %}
    {% set lines, conditions = ['from ' ~ relation], [filter] if filter else [] %}
    {% if unclaimed and not ranking_metrics._can_inspect(relation) %}
        {% set stand_ins = 'cross join (select ' ~ ranking_metrics._each('1 as {0}', unclaimed) | join(', ') ~ ') as rm_map_this_role_or_set_it_to_none' %}
        {% do lines.append(ranking_metrics._dialect().ambiguous_join.format(stand_ins)) %}
        {% set conditions = ranking_metrics._each('{0} = 1 /* map this role, or set it to none */', unclaimed) + ranking_metrics._each('({0})', conditions) %}
    {% endif %}
    {% do return((lines + (['where ' ~ conditions | join('\n        and ')] if conditions else [])) | join('\n    ')) %}
{% endmacro %}
