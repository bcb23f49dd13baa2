-- One row per entity, with its ID in each source and its external identifiers: the paper's ID
-- mapping table. A column that should hold one value has them all, if an entity does have several.
with held as {{ db.materialized() }} (
    select cluster, source_no as place, id as value from {{ ref("clusters") }}
    {% for identifier in layout.identifiers %}
    union all
    select distinct cluster, {{ layout.sources | length + loop.index0 }}, {{ identifier.clean }}
    from {{ ref("cleaned") }}
    inner join {{ ref("clusters") }} using (record)
    where is_first and {{ identifier.clean }} is not null
    {% endfor %}
),

-- Aggregates of text are dear, and most cells have only one value.
several as {{ db.materialized() }} (
    select cluster, place, {{ db.sorted_list("value", "true") }} as listed
    from held
    inner join (select cluster, place from held group by cluster, place having count(*) > 1) as crowded
        using (cluster, place)
    group by cluster, place
),

single as {{ db.materialized() }} (
    select held.* from held anti join several on held.cluster = several.cluster and held.place = several.place
)

select entity_id
    {% for name, place, _ in columns %}
    , {{ db.users_text("cells_%d.value" % place) }} as {{ name | identifier }}
    {% endfor %}
from {{ ref("entity_ids") }} as ids
{% for _, place, is_list in columns %}
left join (
    select cluster, {{ "[value]" if is_list else "value" }} as value from single where place = {{ place }}
    union all
    select cluster, {{ "listed" if is_list else "array_to_string(listed, ' || ')" }} from several where place = {{ place }}
) as cells_{{ place }} on ids.cluster = cells_{{ place }}.cluster
{% endfor %}
