-- One row per scored pair, with what is known of it. It `connects` if it could become a link.
with scored as (
    select
        scores.left_record,
        scores.right_record,
        {% if edit_cutoff %}
        -- The paper's first three blocking rules hold only for names that are similar enough.
        case
            when name_edit < {{ edit_cutoff }} and rules between 1 and {{ token_rules }}
            then least(log_odds, {{ floor }})
            else log_odds
        end as log_odds,
        {% else %}
        log_odds,
        {% endif %}
        coalesce(rule, {{ ranks.model }}) as rule,
        bars,
        coalesce(basis = 'contested', false) as is_contested
    from (
        select * from {{ ref("scores") }}
        {% if has_connected %}union all select * from {{ ref("connected_scores") }}{% endif +%}
    ) as scores
    left join {{ ref("ground_truth") }} using (left_record, right_record)
    {% if has_chained %}
    union all
    select left_record, right_record, {{ floor }}, {{ ranks.model }}, null, false from {{ ref("chained") }}
    {% endif %}
)

select
    left_record,
    right_record,
    log_odds,
    rule,
    {% if is_barred %}case when {{ is_barred }} then least(bars, {{ ranks.identifier }}) else bars end as {% endif %}bars,
    is_contested,
    log_odds > {{ floor }} or rule < {{ ranks.model }} as connects
from scored
{% if is_barred %}
inner join {{ ref("cleaned") }} as one on left_record = one.record and one.version = 0
inner join {{ ref("cleaned") }} as other on right_record = other.record and other.version = 0
{% endif %}
