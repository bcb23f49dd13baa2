-- One row per source: whether most of its records have a place and a name of several words.
select avg(case
    when {{ layout.main_field.main }} like '% %' and coalesce({{ places | map(attribute="clean") | join(", ") }}) is not null
    then 1 else 0
end) >= 0.5 as is_well_named
from {{ ref("cleaned") }}
where version = 0
group by source_no
