"""Read the pairs that users have labelled."""

import pyarrow as pa

from linkwell.errors import suggestion
from linkwell.relations import open_relation
from linkwell.spec import model
from linkwell.spec.layout import Layout
from linkwell.warehouses import Warehouse

LABELLED = pa.schema(
    {
        "left_source_no": pa.int32(),
        "left_id": pa.string(),
        "right_source_no": pa.int32(),
        "right_id": pa.string(),
        "is_match": pa.bool_(),
    }
)

_VERDICTS = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "same", "match"), True),
    **dict.fromkeys(("0", "0.0", "false", "no", "different", "non-match"), False),
    **dict.fromkeys(("", "unsure")),
}


def read_labels(layout: Layout, rows: model.Relation, key: str, warehouse: Warehouse) -> pa.Table:
    """Return `LABELLED` from the columns left_source, left_id, right_source, right_id and label.

    With one or two sources their names may be left out. Pairs without a verdict are passed over.
    """
    relation = open_relation(layout.spec, key, rows, warehouse)
    names = ["left_id", "right_id", "label"]
    if len(layout.sources) > 2 or relation.find("left_source") is not None:
        names += ["left_source", "right_source"]
    places = [relation.require(name, key) for name in names]
    if relation.subquery:
        texts = (relation.key(place, warehouse.dialect) for place in places)
        table = warehouse.read(f"select {', '.join(texts)} from {relation.subquery} as labels")
    else:
        table = relation.load(places).select([relation.column(place) for place in places])
    usual = {"left_source": layout.sources[0].name, "right_source": layout.sources[-1].name}
    labelled = []
    for row in table.rename_columns(names).to_pylist():
        verdict = (row["label"] or "").strip().lower()
        if verdict not in _VERDICTS:
            hint = suggestion(verdict, filter(None, _VERDICTS))
            raise layout.spec.error(key, f'{relation.label} has the label "{row["label"]}". {hint}')
        if _VERDICTS[verdict] is not None:
            if empty := [name for name in names if not row[name]]:
                raise layout.spec.error(key, f"{relation.label} has a label without {empty[0]}.")
            left, right = (layout.source((usual | row)[side] or "", key) for side in usual)
            values = left.number, row["left_id"], right.number, row["right_id"], _VERDICTS[verdict]
            labelled.append(dict(zip(LABELLED.names, values, strict=True)))
    return pa.Table.from_pylist(labelled, LABELLED)
