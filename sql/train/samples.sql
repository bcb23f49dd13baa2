-- One row per labelled pair in the sample that models are fitted and judged on.
--   fold         0 to 15, alike for the pairs of one entity
--   weight       how many labelled pairs it stands for
--   is_blocked   whether blocking would have found it without its identifier
{% from "block/sources.sql" import source_pair %}
with matches as (
    select right_record as record, min(left_record) as entity
    from {{ ref("ground_truth") }}
    where is_match
    group by right_record
),

sources as (
    select record, source_no from {{ ref("cleaned") }} where version = 0
),

labelled as {{ db.materialized() }} (
    select
        truth.*,
        {{ source_pair("one.source_no", "other.source_no") }} as sources,
        coalesce(matches.entity, left_record) as entity
    from {{ ref("ground_truth") }} as truth
    inner join sources as one on left_record = one.record
    inner join sources as other on right_record = other.record
    left join matches on left_record = matches.record
    where is_match is not null or fair_match is not null
),

-- Each pair of sources gets an equal share, so that those with few labels keep them all.
rates as (
    select sources, least(1024, 1 + {{ size }} * 1024 // count(*) // count(*) over ()) as rate
    from labelled
    group by sources
)

select
    left_record,
    right_record,
    sources,
    basis,
    is_match,
    fair_match,
    rules,
    cast(entity % 16 as integer) as fold,
    cast(1024 as double) / rate as weight,
    coalesce(candidates.rules, {{ identifier_bit }}) <> {{ identifier_bit }} as is_blocked
from labelled
inner join rates using (sources)
left join {{ ref("candidates") }} as candidates using (left_record, right_record)
where entity // 16 % 1024 < rate or basis like 'labelled%'
