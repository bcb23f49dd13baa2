{# The blocking rules. Each gives rows of (record, source_no, block), and knows nothing of pairs.
   The two on terms of a name also give its sketch. #}

{# Rules 1 and 4: a term of the name that is rare by itself. #}
{% macro rare_term(words) %}
select record, source_no, term as block, sketch
from {{ ref("name_terms") }}
where words = {{ words }} and uses <= {{ effort.token_cap if words else cap }}
{% endmacro %}

{# Rules 2, 3, 5 and 6: a frequent term, with the fewest characters of a place that should make it rare. #}
{% macro placed_term(words, kind) %}
select record, source_no, xor(term, case
    {% for length in lengths[:-1] %}
    when uses <= {{ effort.aim }} * rarity_{{ length }} then key_{{ length }}
    {% endfor %}
    else key_{{ lengths[-1] }}
end) as block, sketch
from {{ ref("name_terms") }}
inner join {{ ref("places") }} on kind = {{ kind | literal }} and place = {{ kind }}
where words = {{ words }} and uses > {{ effort.rare if words else cap }} and uses <= {{ 2 * cap }} * rarity_{{ lengths[-1] }}
{% endmacro %}

{# Rule 7 for phone numbers, and the same for every other value and word. #}
{% macro value(condition) %}
select record, source_no, term as block
from {{ ref("values") }}
where uses <= {{ cap }} and {{ condition }}
{% endmacro %}

{# Two of a record's frequent values together. #}
{% macro value_pair() %}
select one.record, one.source_no, {{ db.key("least(one.term, other.term)", "greatest(one.term, other.term)") }} as block
from {{ ref("values") }} as one
inner join {{ ref("values") }} as other on one.record = other.record and one.place < other.place
where one.place < {{ effort.paired_values }} and other.place <= {{ effort.paired_values }}
{% endmacro %}

{# Blocks that are too large by design, so that an entity of any size holds together. #}
{% macro crowd() %}
select record, source_no, {{ db.key("'initial'", "left(" ~ db.text(sorted_by[0].main if sorted_by else "null") ~ ", 1)") }} as block
from {{ ref("cleaned") }}
where version = 0
{% if offers and effort.crowded_values %}
union all
select record, source_no, term
from {{ ref("values") }}
where uses > {{ cap }} and place <= {{ effort.crowded_values }}
{% endif %}
{% endmacro %}

{# Rule 8: an identifier. #}
{% macro identifier() %}
{% for identifier in layout.identifiers %}
{{ "union all" if not loop.first }}
select {{ "distinct" if layout.has_versions }} record, source_no, {{ db.key(db.text(identifier.clean | literal), identifier.clean) }} as block
from {{ ref("cleaned") }}
where {{ identifier.clean }} is not null
{% endfor %}
{% endmacro %}

{# The name and address as written. #}
{% macro exact() %}
select {{ "distinct" if layout.has_versions }} record, source_no, block from {{ ref("exact_keys") }}
{% endmacro %}
