-- One row per row of `rows`, which is shaped like `raw`, with its cleaned values and identifiers.
-- What is missing is null. `ignored` lists the values that were placeholders or could not be read.
{% import "clean/names.sql" as names %}
{% import "clean/text.sql" as text %}
{% macro entry(name, value) %}{{ name | literal }} || chr(31) || replace({{ value }}, chr(30), ' '){% endmacro %}
with
{% for step in steps if step.keys %}
{{ step.name }} as (
    select {{ step.keys | join(", ") }}, {{ step.sql }} as result
    from (
        select distinct {{ step.keys | join(", ") }} from {{ rows }} as raw where {{ step.column.raw }} is not null
    ) as distinct_values
    {{ db.fence() }}
),
{% endfor %}

standard as (
    select
        raw.*
        {% for step in steps %}
        {% set result = step.name ~ ".result" if step.keys else step.sql %}
        , {{ names.split(result) if step.column.cleaner == "company_name" else result }} as {{ step.name }}
        {% endfor %}
    from {{ rows }} as raw
    {% for step in steps if step.keys %}
    left join {{ step.name }} using ({{ step.keys | join(", ") }})
    {% endfor %}
    {{ db.fence() }}
),

derived as (
    select
        *
        {% for column, step in columns.items() %}
        {% if column.cleaner == "flag" %}
        , coalesce({{ step.name }}, false) as {{ column.clean }}
        {% else %}
        {% set hidden = column.unless is defined and column.unless %}
        {% set value = "case when " ~ columns[hidden].name ~ " then null else " ~ step.name ~ " end" if hidden else step.name %}
        {% if column.cleaner == "company_name" %}
        , {{ names.whole(value) }} as {{ column.clean }}
        {% for version in column.kind.versions %}
        , {{ names[version](value) }} as {{ column.version(version) }}
        {% endfor %}
        {% else %}
        , {{ value }} as {{ column.clean }}
        {% endif %}
        {% endif %}
        {% endfor %}
        {% for identifier, parts in identifiers.items() %}
        , {% for step in parts %}{{ db.text(names.whole(step.name) if step.column.cleaner == "company_name" else step.name) }}{{ " || ' ' || " if not loop.last }}{% endfor %} as {{ identifier.clean }}
        {% endfor %}
    from standard
)

select
    record, source_no, version, period
    {% for column in columns %}
    , {{ column.clean }}
    {% for version in (column.kind.versions if column.kind is defined else ()) %}
    , {{ column.version(version) }}
    {% endfor %}
    {% endfor %}
    {% for identifier in identifiers %}
    , {{ text.unless_among(identifier.clean, shared[identifier]) ~ " as " if identifier in shared }}{{ identifier.clean }}
    {% endfor %}
    {% set entries = [] %}
    {% for _, own in steps | groupby("column.slug") %}
    {% set column = own[0].column %}
    {% set lost %}
    case
        when ({{ own | map(attribute="name") | join(" is null or ") }} is null) and {{ column.raw }} <> ''
        then {{ entry(column.name, column.raw) }}
    end
    {% endset %}
    {% set _ = entries.append(lost) %}
    {% endfor %}
    {% for identifier, values in shared.items() %}
    {% set _ = entries.append("case when " ~ text.is_among(identifier.clean, values) ~ " then " ~ entry(identifier.name, identifier.clean) ~ " end") %}
    {% endfor %}
    , nullif({{ db.joined("chr(30)", entries) }}, '') as ignored
from derived
