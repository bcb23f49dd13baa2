-- One row per record and term of its company name: a token, an ordered pair of tokens, or the whole
-- name. `uses` counts the rows that have the term. The paper's rules 1 to 6 read this table.
{% from "block/sources.sql" import counted %}
{% from "block/sketches.sql" import sketch %}
{% set numbers = range(1, 9) %}
with split as (
    {% for field in names %}
    {{ "union all" if not loop.first }}
    select
        record,
        source_no,
        {% for kind, place in places.items() %}{{ db.key("left(" ~ place.clean ~ ", " ~ lengths[-1] ~ ")") }} as {{ kind }}, {% endfor +%}
        replace(name, ' ', '') as whole,
        {{ db.split("name", " ") }} as words
    from (
        select *, replace({{ field.main }}, ' UND ', ' ') as name
        from {{ ref("cleaned") }} {{ db.fence() }}
    ) as named
    where name <> ''
    {% endfor %}
    {{ db.fence() }}
),

tokens as {{ db.materialized() }} (
    select
        record,
        source_no,
        {% for kind in places %}{{ kind }}, {% endfor +%}
        {{ sketch("starts") if effort.likeness else 0 }} as sketch,
        {{ db.key("whole", 0) }} as whole
        {% for n in numbers %}
        , case when word_{{ n }} is not null then {{ db.key("left(word_" ~ n ~ ", " ~ effort.letters ~ ")") }} end as token_{{ n }}
        {% endfor %}
        {% for n in numbers[1:] %}
        , case when word_{{ n }} is not null then {{ db.key("left(word_" ~ n ~ ", " ~ effort.second_letters ~ ")") }} end as stem_{{ n }}
        {% endfor %}
    from (
        select *, concat_ws(' ', ''{% for n in numbers %}, left(word_{{ n }}, 5){% endfor %}) as starts
        from (select *{% for n in numbers %}, {{ db.item("words", n) }} as word_{{ n }}{% endfor %} from split) as listed
        {{ db.fence() }}
    ) as abridged
),

{% set own %}record, source_no{% for kind in places %}, {{ kind }}{% endfor %}{% endset %}
terms as (
    select {{ own }}, sketch, 0 as words, whole as term from tokens
    {% for n in numbers %}
    union all
    select {{ own }}, sketch, 1, token_{{ n }} from tokens where token_{{ n }} is not null
    {% for first in range(1 if n <= 4 else n - 1, n) %}
    union all
    select {{ own }}, sketch, 2, xor(token_{{ first }}, (stem_{{ n }} >> 1)) from tokens where stem_{{ n }} is not null
    {% endfor %}
    {% endfor %}
),

kept as {{ db.materialized() }} (
    {% if layout.has_versions %}
    -- Versions of one record repeat most of its terms.
    select {{ own }}, bit_or(sketch) as sketch, words, term from terms group by {{ own }}, words, term
    {% else %}
    select * from terms
    {% endif %}
),

counts as (
    select term, {{ counted(uncounted) }} as uses from kept group by term having count(*) > 1
)

select kept.*, counts.uses
from kept
inner join counts using (term)
