"""Set-ups for the real commercial register and the generated registers."""

import splink.comparison_level_library as cll
import splink.comparison_library as cl
from splink import block_on

from benchmarks.peers.splink.levels import (
    Setup,
    contained,
    exact,
    ladder,
    near,
    overlap,
    rare_words,
    same_letters,
    typos,
    within,
)

# Without legal form, filler words or a trailing city, and with the commonest abbreviations unified.
REGISTER_NAME = r"""squeeze(regexp_replace(
    replace(regexp_replace(bare(name), ' (und|hauptverwaltung|gesellschaft)\b', '', 'g'),
        ' ' || coalesce(tidy(city), '-'), ''),
    ' (immob|verw|vertr|grundst|bet|int|projektentw)[a-z]*', ' \1', 'g'))
    .replace(' deutschland', ' dtl').replace('masch bau', 'maschinenbau')
    .replace('gebrueder', 'gebr')"""

FINANCIALS = [
    "financial_assets",
    "fixed_assets",
    "current_assets",
    "inventories",
    "other_receivables",
    "cash",
    "prepaid_expenses",
    "equity",
    "ordinary_profit",
    "operating_income",
    "gross_profit",
    "net_profit",
]


def figures_near(share: float, least: int) -> str:
    """The balance-sheet figures move together, so they form one comparison."""
    count = " + ".join(f"coalesce(cast({near(c, share)} as int), 0)" for c in FINANCIALS)
    return f"{count} >= {least}"


SETUPS = {
    "register": Setup(
        columns={
            "name": "bare(name)",
            "form": "legal_form(name)",
            "numbers": "numbers(tidy(name))",
            "former": "list_transform(string_split(previous_names, ' || '), lambda n: bare(n))",
            "city": "tidy(city)",
            "register_no": "tidy(register_no)",
        },
        tokenised=("name",),
        comparisons=[
            ladder(
                "name",
                same_letters("name"),
                "list_contains(former_l, name_r) or list_contains(former_r, name_l)",
                *(
                    f"numbers_l = numbers_r and {condition}"
                    for condition in (*overlap("name", 0.85), typos("name", 2), contained("name"))
                ),
                *overlap("name", 0.7, 0.4),
            ),
            exact("form"),
            ladder("city", "split_part(city_l, ' ', 1) = split_part(city_r, ' ', 1)"),
            cl.ExactMatch("register_no"),
        ],
        blocking=[
            block_on("register_no"),
            block_on("compact(name)"),
            "l.name = r.former[1]",
            "l.name = r.former[2]",
            "l.name = r.former[3]",
            block_on("name_rare1"),
            block_on("left(name, 6)", "city"),
            *rare_words("name", "city")[1:],
        ],
        certain=[block_on("register_no"), block_on("name", "form", "city")],
        recall=0.85,
        training=[block_on("register_no"), block_on("name")],
        clustering="drop",
        u_pairs=1e7,
        threshold=0.8,
    ),
    "registers": Setup(
        columns={
            "name": REGISTER_NAME,
            "form": "legal_form(name)",
            "numbers": "numbers(tidy(name))",
            "postcode": "lpad(postcode, 5, '0')",
            "city": "tidy(city)",
            "address": r"compact(regexp_replace(tidy(street), 'strasse\b', 'str') || tidy(city))",
            "phone": r"digits(regexp_replace(phone, '^\+49', '0'))",
            "register_no": "left(register_no, 3) || nullif(first_number(register_no), 0)",
        }
        | {c: c for c in ("court", "vendor_a_no", "vendor_b_no", "isin", "insolvent_on")}
        | {
            c: f"try_cast({c} as double)"
            for c in ("founded", "employees", "revenue", "subscribed_capital", *FINANCIALS)
        },
        tokenised=("name",),
        comparisons=[
            ladder(
                "name",
                f"numbers_l = numbers_r and {typos('name', 2)}",
                f"numbers_l = numbers_r and {overlap('name', 1)[0]}",
                f"numbers_l = numbers_r and {contained('name')}",
            ),
            exact("form"),
            # Street, phone, postcode and city say much the same, so they form one comparison.
            cl.CustomComparison(
                output_column_name="place",
                comparison_levels=[
                    cll.And(cll.NullLevel("postcode"), cll.NullLevel("city")),
                    *(
                        cll.ExactMatchLevel(column, term_frequency_adjustments=True)
                        for column in ("phone", "address", "postcode", "city")
                    ),
                    cll.ElseLevel(),
                ],
            ),
            exact("register_no"),
            *(cl.ExactMatch(c) for c in ("vendor_a_no", "vendor_b_no", "isin", "insolvent_on")),
            within("founded", 1, 3),
            ladder("employees", near("employees", 0.25), near("employees", 0.5)),
            ladder("revenue", near("revenue", 0.1), near("revenue", 0.4)),
            exact("subscribed_capital"),
            cl.CustomComparison(
                output_column_name="figures",
                comparison_levels=[
                    cll.NullLevel("equity"),
                    cll.CustomLevel(figures_near(0.03, 7)),
                    cll.CustomLevel(figures_near(0.3, 8)),
                    cll.CustomLevel(figures_near(0.3, 6)),
                    cll.ElseLevel(),
                ],
            ),
        ],
        blocking=[
            block_on("vendor_a_no"),
            block_on("vendor_b_no"),
            block_on("isin"),
            block_on("court", "register_no"),
            block_on("register_no", "city"),
            block_on("phone", "left(name, 3)"),
            block_on("address"),
            block_on("name", "city"),
            block_on("name", "form"),
            block_on("name_rare1", "city"),
            block_on("word(name, 1)", "postcode"),
            block_on("word(name, 1)", "city", "founded"),
            block_on("left(name, 2)", "right(name, 8)", "postcode"),
            block_on("equity", "cash", "fixed_assets"),
        ],
        certain=[
            block_on("vendor_a_no"),
            block_on("vendor_b_no"),
            block_on("court", "register_no"),
            block_on("name", "form", "city"),
        ],
        recall=0.65,
        training=[block_on("vendor_a_no"), block_on("vendor_b_no")],
        clustering="drop",
        u_pairs=3e6,
    ),
}
