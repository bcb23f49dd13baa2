-- One row per version of a record, with a key of each identifier that an entity has only one of.
select record, version, source_no
    {% for identifier in layout.identifiers if not identifier.matches_only %}
    , case when {{ identifier.clean }} is not null then {{ db.key(identifier.clean) }} end as {{ identifier.clean }}
    {% endfor %}
from {{ ref("cleaned") }}
