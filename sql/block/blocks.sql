-- One row per record and block that it shares with another, with the block's size and its rule's bit.
-- No two rules have a block in common. With `effort.likeness`, see block/sketches.sql for the rest.
{% import "block/rules.sql" as emit with context %}
{% from "block/sketches.sql" import demand %}
{% from "block/sources.sql" import counted %}
with keys as {{ db.materialized() }} (
    {% for rule in rules %}
    {{ "union all" if not loop.first }}
    select record, source_no, block, {{ rule.bit }} as rule
        {% if effort.likeness %}, {{ "sketch" if rule.name.startswith("token") else "cast(0 as bigint)" }} as sketch{% endif +%}
    from ({{ emit[rule.macro](*rule.arguments) }}) as emitted
    {% endfor %}
),

sizes as (
    select block, {{ counted(uncounted) }} as size from keys group by block having count(*) > 1
)

select keys.*, size{% if effort.likeness %}, {{ demand(effort.likeness) }} as demand{% endif +%}
from keys
inner join sizes using (block)
where size <= {{ effort.token_cap }}
    or size <= {{ cap }} and (rule & {{ tokens }}) = 0
    or rule in ({{ (certain + [neighbours]) | join(", ") }})
