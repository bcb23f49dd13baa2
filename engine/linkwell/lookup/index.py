"""A published result in memory, ready to be searched."""

from functools import cached_property, partial
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkwell.errors import LinkwellError
from linkwell.fit import Fit
from linkwell.limits import MAX_MATCHES
from linkwell.lookup.columns import found_in
from linkwell.lookup.computing import with_computed
from linkwell.lookup.keys import Key, keys_of
from linkwell.lookup.newcomers import Newcomers
from linkwell.parallel import in_parallel
from linkwell.run import Tables
from linkwell.stages.compare import field_specs
from linkwell_udfs import postings
from linkwell_udfs.arrays import Floats, Integers, Rows
from linkwell_udfs.compare.records import Records
from linkwell_udfs.model import probability

_BATCH = 2500
_RULES = ("identifier", "model", "conflict")
_IDENTIFIER, _MODEL, _CONFLICT = range(3)


class Index:
    """Holds the cleaned records and the fit of one run. It needs the database only to start."""

    def __init__(self, tables: Tables) -> None:
        self.layout = layout = tables.layout
        fit = Fit.load(tables)
        if fit.models is None:
            raise LinkwellError(
                f'"{layout.spec.name}" links by distance, so it has no model to score with. '
                "Use `linkwell join --nearest`, or build it without `within`."
            )
        self._scorer, self._newcomers = fit.models.scorer, Newcomers(layout, fit.cleaning)
        columns = ["record", "source_no", "version", "period"]
        for field in layout.compared:
            columns += [field.clean, *map(field.version, field.kind.versions)]
        columns += [identifier.clean for identifier in layout.identifiers]
        rows = tables.read("lookup/stored", columns=columns).combine_chunks()
        # From here on a record is known by its place among the sorted keys. The rows stay as they
        # came, since sorting them would cost more than reading them.
        _, numbers, counts = np.unique(rows["record"], return_inverse=True, return_counts=True)
        self._rows, self._starts = _numbered(rows, numbers), np.append(0, np.cumsum(counts))
        self._order = np.argsort(numbers)
        self._members = tables.read("lookup/members").combine_chunks()
        firsts = np.flatnonzero(self._members["is_first"].to_numpy())
        self._firsts = firsts[np.argsort(self._members["record"].to_numpy()[firsts])]
        self._entities = self._members["entity_id"].to_numpy()[self._firsts]
        self._postings = postings.no_postings(len(self._firsts))
        self._covered: list[Key] = []
        self._lock = Lock()

    def matches(self, records: pa.Table, top: int, source: str | None) -> pa.Table:
        """Return the best `top` entities for each row of text. `query` is its place, from 0."""
        if not (isinstance(top, int | np.integer) and 1 <= top <= MAX_MATCHES):
            raise LinkwellError(f"top must be a whole number from 1 to {MAX_MATCHES}, not {top!r}.")
        records = with_computed(self.layout, records, source)
        self._cover(records, source)
        starts = range(0, max(1, len(records)), _BATCH)
        work = partial(self._matches, records, top, source)
        return pa.concat_tables(in_parallel(work, starts) if len(starts) > 1 else [work(0)])

    def score(self, left: pa.Table, right: pa.Table) -> pa.Array:
        """Return the score of the new records in each place."""
        given = [with_computed(self.layout, side, None) for side in (left, right)]
        sides = [self._as_stored(self._newcomers.cleaned(side, None)) for side in given]
        rows = _numbered(pa.concat_tables(sides), np.arange(2 * len(left)))
        places = np.arange(len(left), dtype=np.int32)
        return pa.array(_score(self._log_odds(rows, places, places + len(left))))

    def score_stored(self, *keys: pa.Array) -> pa.Array:
        """Return the score of pairs given as source, ID, source and ID. Null if one is unknown."""
        sides = [
            [self._by_id.get(key, -1) for key in zip(*map(_listed, side), strict=True)]
            for side in (keys[:2], keys[2:])
        ]
        pairs = np.sort(np.array(sides, np.int32), axis=0)
        is_known = pairs[0] >= 0
        records, places = np.unique(pairs[:, is_known].ravel(), return_inverse=True)
        scores = np.zeros(len(is_known))
        left, right = places.reshape(2, -1).astype(np.int32)
        scores[is_known] = _score(self._log_odds(self._versions(records), left, right))
        return pa.array(scores, mask=~is_known)

    def _matches(self, records: pa.Table, top: int, source: str | None, start: int) -> pa.Table:
        fresh = self._newcomers.cleaned(records.slice(start, _BATCH), source)
        terms = fresh["terms"].combine_chunks()
        queries, found = postings.candidates(
            self._postings,
            self._entities,
            terms.value_parent_indices().to_numpy(),
            terms.flatten().to_numpy(),
            2 * top + 6,
        )
        distinct, places = np.unique(found, return_inverse=True)
        rows = pa.concat_tables([self._as_stored(fresh), self._versions(distinct, len(fresh))])
        log_odds = self._log_odds(rows, queries, (places + len(fresh)).astype(np.int32))
        rules = self._rules(fresh, queries, found)
        chosen, ranks = _ranked(queries, self._entities[found], rules, log_odds, top)
        members = self._members.take(self._firsts[found[chosen]])
        return pa.table(
            {
                "query": queries[chosen].astype(np.int64) + start,
                "rank": ranks,
                "entity_id": members["entity_id"],
                "score": _score(log_odds[chosen]),
                "rule": pa.array(_RULES).take(rules[chosen]),
                **{name: members[name] for name in ("source", "id", "name")},
            }
        )

    def _cover(self, records: pa.Table, source: str | None) -> None:
        """Index a column only once a search gives it, so that a search by name starts sooner."""
        given = found_in(self.layout, records.column_names, "the record", source)
        with self._lock:
            keys = [key for key in keys_of(self.layout) if key not in self._covered]
            groups = {key.group for key in keys if all(column in given for column in key.reads)}
            due = [key for key in keys if key.group in groups]
            if due:
                terms = self._newcomers.terms(self._rows, due)
                self._postings = postings.extended(self._postings, terms)
                self._covered += due

    def _log_odds(self, rows: pa.Table, left: Rows, right: Rows) -> Floats:
        if not len(left):
            return np.empty(0)
        records = Records(field_specs(self.layout), [*self.layout.unique_by_number, False], rows)
        features = self._scorer.features(records, left, right)
        return self._scorer.log_odds(records, left, right, features)[0].astype(np.float64)

    def _rules(self, fresh: pa.Table, queries: Rows, found: Rows) -> Integers:
        """Let the identifiers of each pair vote. An old value that agrees counts."""
        pairs, rows = self._spans(found)
        votes = np.zeros(len(found), np.int64)
        for identifier in self.layout.identifiers:
            ours, theirs = fresh[identifier.clean], self._rows[identifier.clean]
            if ours.null_count < len(ours):
                is_equal = pc.equal(ours.take(queries[pairs]), theirs.take(rows))
                agrees, is_known = (
                    np.bincount(pairs, flags.to_numpy(), len(found)) > 0
                    for flags in (is_equal.fill_null(False), is_equal.is_valid())
                )
                votes += np.where(agrees, 1, -1 * (is_known & (not identifier.matches_only)))
        return _MODEL - np.sign(votes)

    def _spans(self, records: Rows) -> tuple[Integers, Integers]:
        """Return the place of each record, once for each of its versions, and their rows."""
        counts = self._starts[records + 1] - self._starts[records]
        places = np.repeat(np.arange(len(records)), counts)
        offsets = self._starts[records] - (np.cumsum(counts) - counts)
        return places, self._order[offsets[places] + np.arange(len(places))]

    def _versions(self, records: Rows, first: int = 0) -> pa.Table:
        places, rows = self._spans(records)
        return _numbered(self._rows.take(rows), places + first)

    def _as_stored(self, fresh: pa.Table) -> pa.Table:
        return fresh.select(self._rows.column_names).cast(self._rows.schema)

    @cached_property
    def _by_id(self) -> dict[tuple[str, ...], int]:
        places = np.unique(self._members["record"], return_inverse=True)[1]
        ids = zip(_listed(self._members["source"]), _listed(self._members["id"]), strict=True)
        return dict(zip(ids, places.tolist(), strict=True))


def _ranked(
    queries: Rows, entities: Integers, rules: Integers, log_odds: Floats, top: int
) -> tuple[Integers, Integers]:
    """Return the pair that speaks for each of a query's best entities, and its rank."""
    # An identifier says more of an entity than a score does, whether it agrees or not.
    order = np.lexsort((-log_odds, rules == _CONFLICT, rules == _MODEL, entities, queries))
    is_new = (np.diff(queries[order], prepend=-1) != 0) | (np.diff(entities[order], prepend=0) != 0)
    best = order[is_new]
    best = best[np.lexsort((-log_odds[best], rules[best], queries[best]))]
    ranks = np.arange(len(best)) - np.searchsorted(queries[best], queries[best]) + 1
    return best[ranks <= top], ranks[ranks <= top]


def _numbered(rows: pa.Table, numbers: Integers) -> pa.Table:
    return rows.set_column(0, "record", pa.array(numbers, pa.int64()))


def _score(log_odds: Floats) -> Floats:
    return probability(log_odds).round(6)


def _listed(values: pa.Array) -> list[str]:
    return list(values.to_pylist())
