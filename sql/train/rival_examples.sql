-- One row per row of `pairs`, with the labels of those that the pair models were not fitted on.
select left_record, right_record, log_odds, connects, is_match, fair_match, fold
from ({{ pairs }}) as pairs
left join (
    select * from {{ ref("samples") }} where fold < {{ first_training_fold }} and is_blocked
) as samples using (left_record, right_record)
