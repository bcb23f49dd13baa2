-- One row per row of the user's table, numbered in the order of its IDs.
{% macro text(column) -%}
{% set written = db.text(column | identifier) %}
{{ db.unpadded(written) if column in padded else written }}
{%- endmacro %}
select
    row_number() over (order by source.{{ id | identifier }}) as record,
    {{ text(id) }} as id
    {% for name, column in texts.items() %}
    , coalesce({{ db.bytewise(db.composed(text(column))) }}, '') as {{ name }}
    {% endfor %}
    {% for column in operands %}
    , {{ column | identifier }} as operand_{{ loop.index0 }}
    {% endfor %}
from {{ source }} as source
