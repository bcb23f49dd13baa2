-- One row per kind of place and value, as far as blocking reads it. For each of its starts: a key,
-- and one in how many records have it.
{% from "block/sources.sql" import counted %}
{% for kind, field in places.items() %}
{{ "union all" if not loop.first }}
select
    {{ kind | literal }} as kind,
    {{ db.key("start") }} as place
    {% for length in lengths %}
    {# DuckDB adds its last value by xor, which a term that is also a place would undo. #}
    , {{ db.key(db.text(kind | literal), "left(start, " ~ length ~ ")", 0) }} as key_{{ length }}
    , cast(sum(records) over () as bigint) // cast(1 + sum(records) over (partition by left(start, {{ length }})) as bigint) as rarity_{{ length }}
    {% endfor %}
from (
    select left({{ field.clean }}, {{ lengths[-1] }}) as start, {{ counted(uncounted) }} as records
    from {{ ref("cleaned") }}
    where {{ field.clean }} is not null
    group by 1
) as starts
{% endfor %}
