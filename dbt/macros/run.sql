{# The hook that `linkage` adds. It runs before the model's transaction, and returns no SQL. #}
{% macro run() %}
    {% if execute %}
        {% set job = fromjson(modules.re.search("-- linkwell job: (.*)", model.compiled_code).group(1)) %}
        {% do job.update(
            full_refresh=should_full_refresh() == true,
            retrain=var("linkwell_retrain", false),
            force=var("linkwell_force", false),
        ) %}
        {% do log(adapter.dispatch("build", "linkwell")(job), info=true) %}
    {% endif %}
    {{ return("") }}
{% endmacro %}

{% macro default__build(job) %}
    {% do exceptions.raise_compiler_error("Linkwell's dbt package runs on DuckDB and Postgres, not on " ~ target.type ~ ".") %}
{% endmacro %}

{% macro duckdb__build(job) %}
    {% if not run_query("select 1 from duckdb_functions() where function_name = 'linkwell_build'").rows %}
        {% do exceptions.raise_compiler_error(
            "Linkwell is not loaded. Add `plugins: [{module: linkwell.dbt_plugin}]` to this target in profiles.yml."
        ) %}
    {% endif %}
    {{ return(run_query("select linkwell_build(" ~ linkwell._literal(tojson(job)) ~ ")")[0][0]) }}
{% endmacro %}

{# Queue the job, and wait for as long as a worker is there to do it. #}
{% macro postgres__build(job) %}
    {% set jobs = adapter.quote(linkwell._home()) ~ ".linkwell_jobs" %}
    {% set address = linkwell._literal(env_var("LINKWELL_TICKET", "") ~ "/" ~ job.spec) %}
    {% set workers %}
        select pid from pg_locks
        where locktype = 'advisory' and granted and objsubid = 2
            and database = (select oid from pg_database where datname = current_database())
            and classid = cast(hashtext({{ linkwell._literal(linkwell._home()) }}) & 2147483647 as oid)
            and objid = cast(hashtext({{ address }}) & 2147483647 as oid)
    {% endset %}
    {% if not linkwell._committed(workers) %}
        {% do exceptions.raise_compiler_error(
            'No worker in this database has a spec with the name "' ~ job.spec ~ '". '
            ~ "Set `name: " ~ job.spec ~ "` in the spec, "
            ~ "and run dbt as `linkwell worker --spec FILE --database URL -- dbt build`."
        ) %}
    {% endif %}
    {% set number = linkwell._committed(
        "insert into " ~ jobs ~ " (address, request) values (" ~ address ~ ", " ~ linkwell._literal(tojson(job)) ~ ") "
        ~ "returning job, cast(pg_notify('linkwell_jobs', '') as text)"
    )[0][0] %}

    {% set seconds = var("linkwell_timeout", 6 * 3600) | float %}
    {% set deadline = modules.datetime.datetime.now(modules.pytz.utc) + modules.datetime.timedelta(seconds=seconds) %}
    {% for attempt in range(1, 100000) %}
        {% do linkwell._committed("select cast(pg_sleep(" ~ [attempt / 20, 10] | min ~ ") as text)") %}
        {# A worker that has gone can no longer finish, so its absence is read before the status. #}
        {% set present = linkwell._committed(workers) | map("first") | list %}
        {% set status, message, worker = linkwell._committed(
            "select status, message, worker from " ~ jobs ~ " where job = " ~ number
        )[0] %}
        {% if status == "done" %}
            {{ return(message) }}
        {% elif status == "failed" %}
            {% do exceptions.raise_database_error(message) %}
        {% elif not present or (status == "running" and worker not in present) %}
            {% do linkwell._give_up(jobs, number, "The worker stopped before the linkage was built. See its log.") %}
        {% elif modules.datetime.datetime.now(modules.pytz.utc) > deadline %}
            {% break %}
        {% endif %}
    {% endfor %}
    {% do linkwell._give_up(jobs, number, "The linkage was not built within " ~ seconds ~ " seconds. Raise the var linkwell_timeout.") %}
{% endmacro %}

{% macro _give_up(jobs, number, message) %}
    {% do linkwell._committed(
        "update " ~ jobs ~ " set status = 'failed', message = " ~ linkwell._literal(message) ~ " where job = " ~ number ~ " returning job"
    ) %}
    {% do exceptions.raise_database_error(message) %}
{% endmacro %}

{# The rows of a statement, after which the worker sees its effect and no snapshot is held. #}
{% macro _committed(statement) %}
    {% set rows = run_query(statement).rows %}
    {% do run_query("commit") %}
    {{ return(rows) }}
{% endmacro %}
