-- One row per pair of records that share a key, and whose signatures are near enough.
{% set parts = codes + ["piece"] if pieces else codes %}
with
{% for side in ["left_keys", "right_keys"] %}
{{ side }} as (
    select
        record,
        signature
        {% if flips is none %}
        , allowance
        {% endif %}
        {% if parts %}
        , {{ db.key(*parts) }} as join_key
        {% endif %}
    from {{ coded[loop.index0] }} as coded
    {% if pieces %}
    join {{ pieces[loop.index0] }} as pieces on pieces.code = coded.code_{{ cut.field }}
    {% endif %}
    {% if is_sorted %}
    order by join_key
    {% endif %}
){{ "," if loop.first }}
{% endfor %}

select l.record as left_record, r.record as right_record
from left_keys as l
{% if parts %}
join right_keys as r using (join_key)
{% else %}
cross join right_keys as r
{% endif %}
where
    {{ db.bits_set("xor(l.signature, r.signature)") }}
        <= {{ "l.allowance + r.allowance" if flips is none else flips }}
    {% if is_self %}
    and l.record < r.record
    {% endif %}
