{# One version of the company name in the parameter `value`. #}
{% import "clean/names.sql" as names %}
{% call db.let(linkwell_parts=names.split(function("name_parts") ~ "(value)")) %}{{ names[version]("linkwell_parts") }}{% endcall %}
