-- One row per record of source `own` and each of the sources `others` in which it has a partner: a
-- record of its entity if there is one, and else its best candidate. With none, it has one row.
{% set is_alone = others == [own] %}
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
    select * from {{ ref("clusters") }} where source_no in ({{ others | map(attribute="number") | join(", ") }})
),

{# Copies share a record, and a third source can join two records that were never compared. #}
{% set bond = "record" if is_alone else "cluster" %}
uncompared as (
    select source_no as other_no, {{ bond }}, min(id) as first_id, max(id) as last_id
    from others
    group by source_no, {{ bond }}
    having count(*) > {{ 1 if is_alone else 0 }}
),

offers as (
    {% for near, far in (("left", "right"), ("right", "left")) %}
    select own.id, others.source_no as other_no, others.id as partner_id,
        own.cluster = others.cluster as is_match, is_likely, score
    from pairs
    inner join own on {{ near }}_record = own.record
    inner join others on {{ far }}_record = others.record and others.is_first
    union all
    {% endfor %}
    select id, other_no, case when id = first_id then last_id else first_id end, true, true,
        cast({{ 1 if is_alone else "null" }} as double)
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
    inner join (select id, other_no, max(merit) as merit from rated group by id, other_no) as top_merits
        using (id, other_no, merit)
    qualify row_number() over (partition by id, other_no order by partner_id) = 1
)

select
    id,
    entity_id,
    other_no,
    case when is_match then 'matched' when is_likely then 'ambiguous' end as verdict,
    floor(score * 1e4 + 0.5) / 1e4 as score,
    partner_id
from own
inner join {{ ref("entity_ids") }} using (cluster)
left join best using (id)
