-- One row per pair of records to compare, lower key first, with the bits of the rules that found it.
-- This is the one blocker: it caps, pairs and ranks the blocks of every rule.
{% from "block/sources.sql" import is_linked %}
{% from "block/sketches.sql" import are_alike %}
{% set is_certain = "rule in (" ~ (certain or [0]) | join(", ") ~ ")" %}
with small as (
    select * from {{ ref("blocks") }} where size <= {{ cap }} and rule <> {{ neighbours }}
),

-- Members of a large block meet their neighbours in the order of their values.
sorted as {{ db.materialized() }} (
    select blocks.record, blocks.source_no, block, row_number() over (
        partition by block
        order by {% for field in sorted_by %}{{ db.text(field.main) }} nulls last, {% endfor %}blocks.record
    ) as place
    from {{ ref("blocks") }} as blocks
    inner join {{ ref("cleaned") }} as cleaned on blocks.record = cleaned.record and cleaned.version = 0
    where rule = {{ neighbours }}
),

-- Identifiers have no cap. Members of a large block meet its first member of each source.
hubs as (
    select block, source_no, min(record) as record
    from {{ ref("blocks") }}
    where size > {{ cap }} and {{ is_certain }}
    group by block, source_no
),

met as (
    select one.record as one, other.record as other, one.rule, 10000 // one.size as weight
    from small as one
    inner join small as other on one.block = other.block
    {% if uncounted %}
        and other.source_no not in ({{ uncounted | join(", ") }})
    where (one.record < other.record or one.source_no in ({{ uncounted | join(", ") }}))
    {% else %}
    where one.record < other.record
    {% endif %}
        and {{ is_linked(layout, "one.source_no", "other.source_no") }}
        {% if effort.likeness %}
        and {{ are_alike("one", "other") }}
        {% endif %}
    {% for step in range(1, effort.window + 1) %}
    union all
    select one.record, other.record, {{ neighbours }}, {{ 10000 // cap // step }}
    from sorted as one
    inner join sorted as other on one.block = other.block and one.place + {{ step }} = other.place
    where {{ is_linked(layout, "one.source_no", "other.source_no") }}
    {% endfor %}
    union all
    select one.record, other.record, one.rule, 0
    from {{ ref("blocks") }} as one
    inner join hubs as other on one.block = other.block
    where one.record <> other.record and {{ is_linked(layout, "one.source_no", "other.source_no") }}
),

pairs as {{ db.materialized() }} (
    select
        least(one, other) as left_record,
        greatest(one, other) as right_record,
        bit_or(rule) as rules,
        cast(sum(case when {{ is_certain }} then 0 else weight end) as integer) as weight
    from met
    group by 1, 2
),

sides as (
    select left_record as record, right_record as partner, weight from pairs
    union all
    select right_record, left_record, weight from pairs
),

-- A record keeps its heaviest pairs. A pair stays if either of its records keeps it.
limits as {{ db.materialized() }} (
    select record, partner, weight
    from sides
    where record in (select record from sides group by record having count(*) > {{ effort.candidates }})
    qualify row_number() over (partition by record order by weight desc, partner) = {{ effort.candidates }}
),

ranked as (
    select pairs.*, (
        one.record is null or (pairs.weight, one.partner) >= (one.weight, right_record)
        or other.record is null or (pairs.weight, other.partner) >= (other.weight, left_record)
    ) as is_kept
    from pairs
    left join limits as one on left_record = one.record
    left join limits as other on right_record = other.record
)

select left_record, right_record, case when is_kept then rules else rules & {{ certain | sum }} end as rules
from ranked
where is_kept or (rules & {{ certain | sum }}) <> 0
