{# How blocking treats the sources. #}

{# The size of a block. Sources that are never paired with each other do not add to it. #}
{% macro counted(uncounted) -%}
cast(count(*){% if uncounted %} filter (where source_no not in ({{ uncounted | join(", ") }})){% endif %} as integer)
{%- endmacro %}

{# The number of a pair of sources, as in `Layout.linked_pairs`. #}
{% macro source_pair(one, other) -%}
least({{ one }}, {{ other }}) * 1000 + greatest({{ one }}, {{ other }})
{%- endmacro %}

{# Whether records of these two sources are to be compared. #}
{% macro is_linked(layout, one, other) -%}
{% set count = layout.sources | length %}
{% set own = layout.sources | selectattr("deduplicate") | map(attribute="number") | list %}
{% if layout.linked | length - own | length == count * (count - 1) // 2 %}
({{ one }} <> {{ other }}{% if own %} or {{ one }} in ({{ own | join(", ") }}){% endif %})
{% else %}
{{ source_pair(one, other) }} in ({{ layout.linked_pairs | join(", ") }})
{% endif %}
{%- endmacro %}
