-- A tour of the SQL functions, on DuckDB. In the tutorial's folder, after `linkwell build`:
--
--     linkwell sql queries.sql

-- Clean values as a build does.
select
    supplier,
    linkwell_without_form(supplier) as bare_name,
    linkwell_legal_form(supplier) as legal_form,
    linkwell_clean_street(address) as street
from 'suppliers.csv';

-- Compare spellings.
select
    linkwell_levenshtein('Lindqvist', 'Lindquist') as edits,
    linkwell_jaccard('Lindqvist', 'Lindquist', q := 3) as trigram_distance,
    linkwell_cologne('Meier') = linkwell_cologne('Mayr') as sound_alike;

-- All records of the entity that customer C1 belongs to.
select * from linkwell_records(linkwell_entity('customers', 'C1')) order by source;

-- The model's score for two stored records, and for two new ones.
select
    linkwell_score('customers', 'C2', 'suppliers', 2) as stored,
    linkwell_score({'name': 'Acme AG', 'city': 'Ulm'}, {'name': 'ACME', 'city': 'Ulm'}) as new;

-- The best entity for each new record.
select applicants.name as applicant, found.entity_id, found.name, found.score
from 'applicants.csv' as applicants, linkwell_search(applicants, top := 1) as found
order by applicant;

-- Every birth and death whose names are within two edits.
select *
from linkwell_join('births.csv', 'deaths.csv', 'forename,surname=last_name', within := 2, id := 'id');
