{# The versions of a company name. Each takes a column of `split` of what its cleaner gives. #}

{% macro split(cleaned) %}{{ db.split(cleaned, "|") }}{% endmacro %}

{% macro _part(parts, number) %}nullif({{ db.item(parts, number) }}, ''){% endmacro %}

{% macro legal_form(parts) %}{{ _part(parts, 4) }}{% endmacro %}

{% macro legal_group(parts) %}cast({{ _part(parts, 5) }} as integer){% endmacro %}

{% macro before_form(parts) %}coalesce({{ _part(parts, 1) }}, {{ _part(parts, 2) }}){% endmacro %}

{% macro without_form(parts) -%}
nullif(concat_ws(' ', {{ _part(parts, 1) }}, {{ _part(parts, 2) }}), '')
{%- endmacro %}

{% macro whole(parts) -%}
nullif(concat_ws(' ', {% for number in (1, 6, 2, 3) %}{{ _part(parts, number) }}{{ ", " if not loop.last }}{% endfor %}), '')
{%- endmacro %}
