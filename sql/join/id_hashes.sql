-- One row per record, with a hash of its ID if it has one.
select case when id is not null then {{ db.key("id") }} end as id_hash
from {{ records }}
