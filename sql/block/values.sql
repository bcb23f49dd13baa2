-- One row per record and value or word of a field that some other record has too. `place` is its
-- rank among the record's frequent ones, rarest first, and null for one that is rare.
{% from "block/sources.sql" import counted %}
with offered as (
    {% for field, group, by_word in offers %}
    {{ "union all" if not loop.first }}
    select {{ "distinct" if by_word or layout.has_versions }} record, source_no, {{ group }} as field_no, value
    from (
        select record, source_no, {{ db.parts(field.main, " ") if by_word else db.text(field.main) }} as value
        from {{ ref("cleaned") }}
        where {{ field.main }} is not null
    ) as parts
    {% endfor %}
),

keyed as {{ db.materialized() }} (
    select *, {{ db.key("'value'", "field_no", "value") }} as term from offered
),

counts as (
    select term, {{ counted(uncounted) }} as uses from keyed group by term having count(*) > 1
)

select record, source_no, field_no, term, uses,
    {% if effort.paired_values %}
    case when uses > {{ effort.rare }} then row_number() over (
        partition by record order by uses <= {{ effort.rare }}, uses, field_no, {{ db.text("value") }}
    ) end as place
    {% else %}
    cast(null as bigint) as place
    {% endif %}
from keyed
inner join counts using (term)
