{# A name in 61 bits, by which two names can be told apart without reading them. #}

{# One bit for each letter of a text's first words with the character before it. #}
{% macro sketch(text) -%}
{% for place in range(2, 26) %}
{% set before, letter = "ascii(substr(%s, %d, 1))" % (text, place - 1), "ascii(substr(%s, %d, 1))" % (text, place) %}
{{ "| " if not loop.first }}(cast(cast({{ letter }} > 32 as integer) as bigint) << ({{ before }} * 27 + {{ letter }}) % 61)
{% endfor %}
{%- endmacro %}

{# The hundredths of a bit that a row asks of the others in its block: more in a larger one. #}
{% macro demand(percent) -%}
cast({{ db.bits_set("sketch") }} * ({{ percent }} + size) as integer)
{%- endmacro %}

{# Whether two rows share enough bits. The shorter name counts more, as words get dropped. #}
{% macro are_alike(one, other) -%}
1000 * cast({{ db.bits_set(one ~ ".sketch & " ~ other ~ ".sketch") }} as integer)
    >= 4 * least({{ one }}.demand, {{ other }}.demand) + 3 * ({{ one }}.demand + {{ other }}.demand)
{%- endmacro %}
