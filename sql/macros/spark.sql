{# Overrides of default.sql. Like all templates they are parsed as DuckDB's SQL, then translated.
   Patterns and literals are rewritten in that translation, as users' expressions have them too. #}

{# Java writes a float from ten million up with an exponent, which would spoil an ID or a phone
   number. Only a user's column, which is quoted, can hold one. Spark drops the unused branch. #}
{% macro text(value) -%}
{% set written = "cast(" ~ value ~ " as text)" %}
{% if value is string and value.startswith('"') %}
case
    when typeof({{ value }}) in ('double', 'float') and {{ db.matches(written, "E(?:-4|[0-9]|1[0-5])$") }}
    then {{ db.replace_all("cast(cast(" ~ written ~ " as decimal(38, 21)) as text)", "([.][0-9]+?)0*$", "\\1") }}
    else {{ written }}
end
{%- else %}{{ written }}{% endif %}
{%- endmacro %}

{% macro digest(text) -%}
shiftrightunsigned(cast(conv(left(md5({{ text }}), 16), 16, -10) as bigint), 1)
{%- endmacro %}

{# xxhash64 passes over a null, so (null, 'a') would be ('a', null). #}
{% macro key() -%}
xxhash64({% for value in varargs %}{{ value }}{{ ", (" ~ value ~ ") is null, " if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro item(list, place) %}try_element_at({{ list }}, {{ place }}){% endmacro %}

{% macro is_ascii(text) %}(octet_length({{ text }}) = length({{ text }})){% endmacro %}

{# Spark has no function for this, but ships ICU. #}
{% macro composed(text) -%}
case
    when not {{ is_ascii(text) }} then reflect('com.ibm.icu.text.Normalizer', 'compose', {{ text }}, false)
    else {{ text }}
end
{%- endmacro %}

{% macro look_up(key, entries) -%}
try_element_at(map_from_arrays(
    string_split({{ entries | join("\t") | literal }}, chr(9)),
    string_split({{ entries.values() | join("\t") | literal }}, chr(9))
), {{ key }})
{%- endmacro %}

{% macro sorted_list(value, condition) -%}
nullif(list_sort(collect_set(case when {{ condition }} then {{ value }} end)), [])
{%- endmacro %}

{# A cast to text has already dropped the column's collation. #}
{% macro bytewise(text) %}{{ text }}{% endmacro %}

{# No query can list Spark's tables, so a linkage is found only by its spec or schema. #}
{% macro listed_tables() -%}
(select '' as table_catalog, '' as table_schema, '' as table_name limit 0) as listed
{%- endmacro %}
