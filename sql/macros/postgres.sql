{# Overrides of default.sql. Like all templates they are parsed as DuckDB's SQL, then translated. #}

{% macro text(value) %}(cast({{ value }} as text) collate "C"){% endmacro %}

{% macro digest(text) -%}
int8(bitshiftright(bit_in(textout('x' || left(md5({{ text }}), 16)), 0, 64), 1))
{%- endmacro %}

{# Through text, because the hash of a bigint has only 32 bits of it. #}
{% macro key() %}hashtextextended(concat_ws(chr(31), {{ varargs | join(", ") }}), 0){% endmacro %}

{% macro extract(text, pattern) %}nullif(substring({{ text }}, {{ pattern | literal }}), ''){% endmacro %}

{% macro parts(text, separator) %}string_to_table({{ text }}, {{ separator | literal }}){% endmacro %}

{% macro split(text, separator) %}pg_catalog.string_to_array({{ text }}, {{ separator | literal }}){% endmacro %}

{% macro fence() %}offset 0{% endmacro %}

{% macro bits_set(number) %}pg_catalog.bit_count(pg_catalog."bit"({{ number }}, 64)){% endmacro %}

{% macro let() -%}
(with
{% for name, value in kwargs.items() %}
    with_{{ name }} as (
        select {{ "*, " if not loop.first }}{{ value }} as {{ name }}
        {% if not loop.first %}from with_{{ loop.previtem[0] }}{% endif %} offset 0
    ){{ "," if not loop.last }}
{% endfor %}
select {{ caller() }} from with_{{ kwargs | last }})
{%- endmacro %}

{% set edge = "\\y" %}

{% macro find(text, pattern) %}{{ extract(text, pattern) }}{% endmacro %}

{% macro is_ascii(text) %}(octet_length({{ text }}) = length({{ text }})){% endmacro %}

{% macro composed(text) %}normalize({{ text }}){% endmacro %}

{% macro look_up(key, entries) -%}
{{ text("jsonb_object_field_text(cast(" ~ entries | json | literal ~ " as jsonb), " ~ key ~ ")") }}
{%- endmacro %}

{% macro map_words(text, expression) -%}
(select string_agg({{ expression }}, ' ') from string_to_table({{ text }}, ' ') as word)
{%- endmacro %}

{% macro sort_words(text) -%}
(select string_agg(distinct word, ' ' order by word) from string_to_table({{ text }}, ' ') as word)
{%- endmacro %}

{% macro users_text(value) %}(({{ value }}) collate "default"){% endmacro %}

{% macro sorted_list(value, condition) -%}
array_agg(distinct {{ value }} order by {{ value }}) filter (where {{ condition }})
{%- endmacro %}

{# Here a pattern costs its length times the text's, whether it matches or not. #}
{% macro may_have_word(text, words) -%}
jsonb_exists_any(cast({{ dict.fromkeys(words(), 0) | json | literal }} as jsonb), pg_catalog.string_to_array({{ text }}, ' '))
{%- endmacro %}
