"""Say that two records are, or are not, the same entity."""

from linkwell.api.opening import check_built, kept_in, published
from linkwell.errors import LinkwellError
from linkwell.explaining.records import RecordName, find, named
from linkwell.overrides import read_overrides, set_override
from linkwell.spec import SpecLike, load_spec
from linkwell.spec.layout import Layout
from linkwell.warehouses import Database, connect


def override(
    left: RecordName,
    right: RecordName,
    same: bool | None,
    reason: str | None = None,
    *,
    spec: SpecLike = "linkwell.yml",
    database: Database = None,
    force: bool = False,
) -> None:
    """Store a verdict on two records, in place of any earlier one, for the next build to apply.

    Args:
        left: A record, as `(source, id)` or `"SOURCE:ID"`.
        right: Another record.
        same: Whether they are one entity. None only removes the earlier verdict.
        reason: Free text, which is kept with the verdict.
        spec: The linkage.
        database: Takes the place of the spec's.
        force: Store it even if no build has published these records yet.
    """
    spec = load_spec(spec)
    database = kept_in(spec, database, "overrides")
    one, other = (named(Layout(spec), name) for name in (left, right))
    if one == other:
        raise LinkwellError("Give two different records.")
    if not force:
        check_built(database, spec)
    with connect(database, spec.target_schema) as warehouse:
        if same is None:
            if not any({*given[:2]} == {one, other} for given in read_overrides(warehouse)):
                raise LinkwellError('These two have no override. The table "overrides" has all.')
        elif not force:
            try:
                find(published(warehouse), one, other)
            except LinkwellError as error:
                raise LinkwellError(f"{error}\nTo store it all the same, use --force.") from None
        set_override(warehouse, one, other, same, reason)
