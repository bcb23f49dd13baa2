-- One row per record of source `own`, with its best partner in source `other`: a record of its
-- entity if there is one, and else its best candidate.
with pairs as (
    select
        left_record,
        right_record,
        scores.log_odds > 0
        or outcome in ({{ outcomes.index("tie") }}, {{ outcomes.index("conflict") }}) as is_likely,
        coalesce(
            decisions.score,
            rescored.score,
            1 / (1 + exp(least(-cast(scores.log_odds as double), 30)))
        ) as score
    from {{ ref("rescored" if layout.spec.within else "scores") }} as scores
    left join {{ ref("rescored") }} as rescored using (left_record, right_record)
    left join {{ ref("decisions") }} as decisions using (left_record, right_record)
),

own as (
    select * from {{ ref("clusters") }} where source_no = {{ own.number }}
),

others as (
    select * from {{ ref("clusters") }} where source_no = {{ other.number }}
),

{# Copies share a record, and a third source can join two records that were never compared. #}
{% set bond = "record" if own == other else "cluster" %}
uncompared as (
    select {{ bond }}, min(id) as first_id, max(id) as last_id
    from others
    group by {{ bond }}
    having count(*) > {{ 1 if own == other else 0 }}
),

offers as (
    {% for near, far in (("left", "right"), ("right", "left")) %}
    select own.id, others.id as partner_id, own.cluster = others.cluster as is_match, is_likely, score
    from pairs
    inner join own on {{ near }}_record = own.record
    inner join others on {{ far }}_record = others.record and others.is_first
    union all
    {% endfor %}
    select id, case when id = first_id then last_id else first_id end, true, true,
        cast({{ 1 if own == other else "null" }} as double)
    from own
    inner join uncompared using ({{ bond }})
),

rated as (
    select *, case when is_match then 2e6 else 0 end + coalesce(floor(score * 1e6 + 0.5), -1) as merit
    from offers
),

{# The greatest merit is found first, so that only the ties are sorted. #}
best as (
    select *
    from rated
    inner join (select id, max(merit) as merit from rated group by id) as greatest_merits using (id, merit)
    qualify row_number() over (partition by id order by partner_id) = 1
)

select
    id,
    entity_id,
    case when is_match then 'matched' when is_likely then 'ambiguous' else 'none' end as verdict,
    floor(score * 1e4 + 0.5) / 1e4 as score,
    partner_id
from own
inner join {{ ref("entity_ids") }} using (cluster)
left join best using (id)
