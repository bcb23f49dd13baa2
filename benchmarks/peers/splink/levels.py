"""The parts that set-ups are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import splink.comparison_level_library as cll
import splink.comparison_library as cl


@dataclass
class Setup:
    """Everything Splink needs for one set."""

    columns: dict[str, str]  # cleaned column -> SQL over the raw columns
    comparisons: list[Any]
    blocking: list[Any]
    certain: list[Any]  # deterministic rules, for the prior
    recall: float  # guessed share of the matches that those rules find
    training: list[Any]  # one blocking rule per EM session
    tokenised: tuple[
        str, ...
    ] = ()  # columns that get COLUMN_tokens, _weight, _mask, _rare1, _rare2
    clustering: str = "components"  # or one-to-one, with ties by "lowest_id" or "drop"
    threshold: float = 0.5
    u_pairs: float = 1e6


def exact(column: str) -> Any:
    return cl.ExactMatch(column).configure(term_frequency_adjustments=True)


def edits(column: str, distances: Sequence[int] = (1,)) -> Any:
    comparison = cl.DamerauLevenshteinAtThresholds(column, list(distances))
    return comparison.configure(term_frequency_adjustments=True)


def similar(column: str, scores: Sequence[float] = (0.92, 0.8)) -> Any:
    comparison = cl.JaroWinklerAtThresholds(column, list(scores))
    return comparison.configure(term_frequency_adjustments=True)


def ladder(column: str, *conditions: str, frequencies: bool = True) -> Any:
    """Levels for missing, equal, each of the SQL conditions in turn, and anything else."""
    return cl.CustomComparison(
        output_column_name=column,
        comparison_levels=[
            cll.NullLevel(column),
            cll.ExactMatchLevel(column, term_frequency_adjustments=frequencies),
            *(cll.CustomLevel(condition) for condition in conditions),
            cll.ElseLevel(),
        ],
    )


def within(column: str, *gaps: int) -> Any:
    return ladder(column, *(f"abs({column}_l - {column}_r) <= {gap}" for gap in gaps))


def near(column: str, share: float) -> str:
    left, right = f"{column}_l", f"{column}_r"
    return f"abs({left} - {right}) <= {share} * greatest(abs({left}), abs({right}))"


def typos(column: str, most: int) -> str:
    return f"levenshtein({column}_l, {column}_r) <= {most}"


def same_letters(column: str) -> str:
    return f"replace({column}_l, ' ', '') = replace({column}_r, ' ', '')"


def shared_weight(column: str) -> str:
    shared = f"list_intersect({column}_tokens_l, {column}_tokens_r)"
    weight = f"list_sum(list_transform({shared}, lambda t: t % 256))"
    # The bit masks rule out most unrelated pairs far more cheaply than the lists do.
    return f"(case when ({column}_mask_l & {column}_mask_r) <> 0 then {weight} else 0 end)"


def overlap(column: str, *shares: float) -> list[str]:
    """Conditions on the Dice overlap of the words, rare words counting for more."""
    total = f"({column}_weight_l + {column}_weight_r)"
    return [f"2 * {shared_weight(column)} / {total} >= {share}" for share in shares]


def contained(column: str, share: float = 1) -> str:
    return f"{shared_weight(column)} / least({column}_weight_l, {column}_weight_r) >= {share}"


def text(column: str, frequencies: bool = True) -> Any:
    conditions = [*overlap(column, 0.8, 0.6), contained(column, 0.9), *overlap(column, 0.4, 0.2)]
    return ladder(column, *conditions, frequencies=frequencies)


def company_name(column: str = "name") -> Any:
    return ladder(
        column,
        same_letters(column),
        *overlap(column, 0.85),
        f"jaro_winkler_similarity({column}_l, {column}_r) >= 0.96",
        *overlap(column, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2),
    )


def rare_words(column: str, *others: str) -> list[str]:
    """Blocking rules: the two records share one of their two rarest words."""
    also = "".join(f" and l.{other} = r.{other}" for other in others)
    return [f"l.{column}_rare{i} = r.{column}_rare{j}{also}" for i in (1, 2) for j in (1, 2)]


def tidied(*columns: str) -> dict[str, str]:
    return {column: f"tidy({column})" for column in columns}
