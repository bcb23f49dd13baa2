{# What sqlglot cannot translate. These are DuckDB's forms; each other dialect overrides some. #}

{# Text that sorts by bytes, and whose case and character classes do not depend on a locale. #}
{% macro text(value) %}cast({{ value }} as text){% endmacro %}

{# The first 63 bits of the MD5 of a text: the same on every database, in every version. #}
{% macro digest(text) -%}
cast(cast('0x' || left(md5({{ text }}), 16) as ubigint) >> 1 as bigint)
{%- endmacro %}

{# A quick 64-bit hash of some values. It differs between databases, so only compare it for equality. #}
{% macro key() %}hash({{ varargs | join(", ") }}){% endmacro %}

{% macro matches(text, pattern) %}regexp_matches({{ text }}, {{ pattern | literal }}){% endmacro %}

{% macro replace_all(text, pattern, replacement) -%}
regexp_replace({{ text }}, {{ pattern | literal }}, {{ replacement | literal }}, 'g')
{%- endmacro %}

{# The text of a float or a time, as it is for a file: 1067 and 2020-01-02. #}
{% macro unpadded(text) %}{{ db.replace_all(text, "[.]0$| 00:00:00$", "") }}{% endmacro %}

{# The pattern's first group, or null where the text does not match. #}
{% macro extract(text, pattern) -%}
nullif(regexp_extract({{ text }}, {{ pattern | literal }}, 1), '')
{%- endmacro %}

{# For a select list: one row for each part of the text. #}
{% macro parts(text, separator) %}unnest({{ db.split(text, separator) }}){% endmacro %}

{# The parts of a text as a list, and one of those, from 1, or null. Quicker than several `split_part`. #}
{% macro split(text, separator) %}string_split({{ text }}, {{ separator | literal }}){% endmacro %}
{% macro item(list, place) %}({{ list }})[{{ place }}]{% endmacro %}

{# Ends a subquery whose expressions are too dear to be copied into each place that uses them. #}
{% macro fence() %}{% endmacro %}

{# How many of its 64 bits an integer has set. #}
{% macro bits_set(number) %}bit_count({{ number }}){% endmacro %}

{# The body's value, where each keyword names an expression that is computed once, in this order.
   DuckDB's time to plan doubles with each name, nested ones included: stay below eight. #}
{% macro let() -%}
{% for name in kwargs %}invoke(lambda {{ name }}: {% endfor %}{{ caller() }}
{%- for value in kwargs.values() | reverse %}, {{ value }}){% endfor %}
{%- endmacro %}

{# In a pattern: the edge of a word of ASCII letters and digits. #}
{% set edge = "\\b" %}

{# The leftmost text that a pattern without groups matches, or null. Far quicker than `extract`. #}
{% macro find(text, pattern) %}nullif(regexp_extract({{ text }}, {{ pattern | literal }}), ''){% endmacro %}

{% macro is_ascii(text) %}(strlen({{ text }}) = length({{ text }})){% endmacro %}

{# Unicode's composed normal form. #}
{% macro composed(text) %}nfc_normalize({{ text }}){% endmacro %}

{# What a dictionary of texts without tabs has for a key, or null. Put frequent keys first. #}
{% macro look_up(key, entries) -%}
list_extract(string_split({{ entries.values() | join("\t") | literal }}, chr(9)),
    list_position(string_split({{ entries | join("\t") | literal }}, chr(9)), {{ key }}))
{%- endmacro %}

{# The words of a text, each replaced by an expression of `word`. #}
{% macro map_words(text, expression) -%}
array_to_string(list_transform(string_split({{ text }}, ' '), lambda word: {{ expression }}), ' ')
{%- endmacro %}

{# The distinct words of a text, in order. #}
{% macro sort_words(text) -%}
array_to_string(list_sort(list_distinct(string_split({{ text }}, ' '))), ' ')
{%- endmacro %}

{# Before a named step that is read more than once. #}
{% macro materialized() %}materialized{% endmacro %}

{# Text for an output table, which users join to their own columns and indexes. #}
{% macro users_text(value) %}{{ value }}{% endmacro %}

{# The aggregate of a column's distinct values, as a sorted list, or null if there are none. #}
{% macro sorted_list(value, condition) -%}
list_sort(list_distinct(list({{ value }}) filter (where {{ condition }})))
{%- endmacro %}

{# False only if the text has none of the words that `words()` gives. It guards a long pattern. #}
{% macro may_have_word(text, words) %}true{% endmacro %}

{# Text of a user's column that equals only itself, even if the column ignores case or accents. #}
{% macro bytewise(text) %}({{ text }} collate "C"){% endmacro %}

{# `concat_ws` of any number of texts. A function in Postgres takes at most 100 arguments. #}
{% macro joined(separator, texts) -%}
concat_ws({{ separator }}
{%- for some in texts | batch(90) %}
, {{ "nullif(concat_ws(" ~ separator ~ ", " ~ some | join(", ") ~ "), '')" if loop.length > 1 else some | join(", ") }}
{%- endfor %})
{%- endmacro %}

{# What can follow `from`, with a row for each table: its `table_catalog`, `table_schema` and `table_name`. #}
{% macro listed_tables() %}information_schema.tables{% endmacro %}
