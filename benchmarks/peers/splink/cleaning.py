"""SQL macros with which the set-ups clean their columns."""

# Legal forms as they look after tidy(). The first that matches names the form.
GMBH = "g ?m ?b ?h|ges(ellschaft)? m ?b ?h|(gesellschaft )?mit beschraenkter haftung|m ?b ?h"
FORMS = {
    "kg": "(und )?(co |cie )?(k ?g|kgaa|kommanditgesellschaft)|und co",
    "ug": "(u ?g|unternehmergesellschaft)( haftungsbeschraenkt)?",
    "gmbh": GMBH,
    "ag": "a ?g|aktiengesellschaft",
    "ohg": "o ?h ?g|offene handelsgesellschaft",
    "eg": "e ?g|eingetragene genossenschaft",
    "ek": "e ?k|e kfm|e kfr",
    "ev": "e ?v",
    "other": "s ?e|gbr|ltd|limited|inc|incorporated|corp|corporation|co|company|plc|llc|l ?p"
    "|s ?a|n ?v|b ?v|s ?p ?a|ab|asa|oyj|tbk|bhd|pcl|jsc|pjsc",
}
FORM_CASES = " ".join(
    rf"when regexp_matches(tidy(x), ' ({pattern})\b') then '{form}'"
    for form, pattern in FORMS.items()
)
MACROS = rf"""
create macro squeeze(x) as nullif(trim(regexp_replace(x, '\s+', ' ', 'g')), '');
create macro fold(x) as strip_accents(
    replace(replace(replace(replace(lower(x), 'ä', 'ae'), 'ö', 'oe'), 'ü', 'ue'), 'ß', 'ss'));
create macro tidy(x) as squeeze(regexp_replace(
    regexp_replace(replace(fold(x), '''', ''), '[&+]| u\. | and ', ' und ', 'g'),
    '[^\pL\pN]+', ' ', 'g'));
create macro bare(x) as squeeze(
    regexp_replace(tidy(x), ' ({"|".join(FORMS.values())}|i l|in liquidation)\b', '', 'g'));
create macro legal_form(x) as case {FORM_CASES} end;
create macro compact(x) as replace(x, ' ', '');
create macro word(x, n) as nullif(split_part(x, ' ', n), '');
create macro digits(x) as nullif(regexp_replace(x, '\D', '', 'g'), '');
create macro first_number(x) as try_cast(regexp_extract(x, '\d+') as bigint);
create macro numbers(x) as array_to_string(regexp_extract_all(x, '\b(\d+|[ivx]+)\b'), ' ');
"""
