"""Set-ups for the sets that have no identifier."""

import splink.comparison_level_library as cll
import splink.comparison_library as cl
from splink import block_on

from benchmarks.peers.splink.levels import (
    Setup,
    company_name,
    contained,
    edits,
    exact,
    ladder,
    near,
    overlap,
    rare_words,
    similar,
    text,
    tidied,
    typos,
    within,
)

SETUPS = {
    "cora": Setup(
        columns=tidied("title", "authors", "publisher", "location")
        | {
            "venue": "tidy(coalesce(venue, institution))",
            "year": r"nullif(regexp_extract(year, '\d{4}'), '')",
            "pages": "first_number(pages)",
            "volume": "first_number(volume)",
        },
        tokenised=("title", "authors", "venue"),
        comparisons=[
            ladder("title", typos("title", 3), *overlap("title", 0.8, 0.6, 0.4), frequencies=False),
            text("authors", frequencies=False),
            text("venue", frequencies=False),
            *(cl.ExactMatch(column) for column in ("year", "pages", "volume")),
            cl.JaroWinklerAtThresholds("publisher", [0.85]),
            cl.JaroWinklerAtThresholds("location", [0.85]),
        ],
        blocking=[block_on("left(title, 10)"), block_on("pages"), *rare_words("title")],
        certain=[block_on("title", "year")],
        recall=0.7,
        training=[block_on("title"), block_on("pages"), block_on("year")],
        threshold=0.95,
    ),
    "febrl3": Setup(
        columns=tidied("given_name", "surname", "street_number", "postcode", "state", "soc_sec_id")
        | {c: f"compact(tidy({c}))" for c in ("address_1", "address_2", "suburb", "date_of_birth")},
        comparisons=[
            cl.ForenameSurnameComparison("given_name", "surname"),
            edits("date_of_birth", (1, 2)),
            edits("soc_sec_id", (1, 2)),
            exact("street_number"),
            similar("address_1"),
            similar("address_2"),
            similar("suburb"),
            edits("postcode"),
            exact("state"),
        ],
        blocking=[
            block_on("soc_sec_id"),
            block_on("date_of_birth"),
            *(block_on(c) for c in ("given_name", "surname", "postcode", "address_1", "suburb")),
        ],
        certain=[block_on("soc_sec_id"), block_on("given_name", "surname", "date_of_birth")],
        recall=0.9,
        training=[block_on("date_of_birth"), block_on("soc_sec_id")],
    ),
    "historical": Setup(
        columns=tidied("first_name", "surname", "birth_place", "gender", "occupation")
        | {"dob": "dob", "postcode": "upper(postcode_fake)"},
        comparisons=[
            cl.NameComparison("first_name"),
            cl.NameComparison("surname"),
            edits("dob", (1, 2)),
            ladder("postcode", typos("postcode", 1), typos("postcode", 2), frequencies=False),
            exact("birth_place"),
            exact("occupation"),
            exact("gender"),
        ],
        blocking=[
            block_on("first_name", "surname"),
            block_on("surname", "dob"),
            block_on("first_name", "dob"),
            block_on("postcode"),
            block_on("dob", "birth_place"),
            block_on("surname", "birth_place"),
            block_on("surname", "occupation"),
            block_on("first_name", "birth_place"),
            block_on("dob", "occupation"),
            block_on("left(postcode, 3)", "dob"),
            block_on("left(first_name, 2)", "left(surname, 2)", "left(dob, 4)"),
        ],
        certain=[block_on("first_name", "surname", "dob"), block_on("postcode", "dob")],
        recall=0.6,
        training=[block_on("first_name", "surname"), block_on("dob"), block_on("postcode")],
        u_pairs=5e6,
        threshold=0.95,
    ),
    "childcare": Setup(
        columns=tidied("name", "address")
        | {
            "house": "first_number(address)",
            "phone": r"nullif(regexp_extract(phone, '\d{7}'), '')",
        },
        tokenised=("name", "address"),
        comparisons=[
            text("name"),
            ladder(
                "address",
                f"house_l = house_r and {overlap('address', 0.5)[0]}",
                "house_l = house_r",
                *overlap("address", 0.4),
                frequencies=False,
            ),
            edits("phone"),
        ],
        blocking=[
            block_on("phone"),
            block_on("word(address, 1)"),
            block_on("name"),
            *rare_words("name"),
        ],
        certain=[block_on("name", "address"), block_on("phone", "word(address, 1)")],
        recall=0.8,
        training=[block_on("phone"), block_on("name"), block_on("address")],
        threshold=0.9,
    ),
    "banks": Setup(
        columns={"name": "bare(name)", "city": "tidy(city)", "postcode": "postcode"},
        tokenised=("name", "city"),
        comparisons=[
            company_name(),
            cl.CustomComparison(
                output_column_name="place",
                comparison_levels=[
                    cll.NullLevel("city"),
                    cll.ExactMatchLevel("postcode", term_frequency_adjustments=True),
                    cll.ExactMatchLevel("city", term_frequency_adjustments=True),
                    cll.CustomLevel(contained("city")),
                    cll.CustomLevel(overlap("city", 0.4)[0]),
                    cll.CustomLevel("left(postcode_l, 2) = left(postcode_r, 2)"),
                    cll.ElseLevel(),
                ],
            ),
        ],
        blocking=[
            block_on("name"),
            block_on("word(city, 1)"),
            block_on("left(postcode, 3)"),
            block_on("right(name, 6)"),
            *rare_words("name"),
        ],
        certain=[block_on("name", "word(city, 1)")],
        recall=0.7,
        training=[block_on("name"), block_on("city")],
        clustering="drop",
        threshold=1e-4,
    ),
    "forbes": Setup(
        columns=tidied("city", "sector")
        | {
            "name": r"bare(regexp_replace(name, ' \(.*\)', ''))",
            "country": "regexp_replace(tidy(country), '^(united states.*|usa?|u s)$', 'usa')",
            "founded": "first_number(founded)",
            "assets": "try_cast(assets as double)",
        },
        tokenised=("name", "city", "sector"),
        comparisons=[
            company_name(),
            exact("country"),
            ladder("city", contained("city", 0.5)),
            within("founded", 2),
            ladder("sector", *overlap("sector", 0.2)),
            ladder("assets", near("assets", 0.2), near("assets", 0.6), frequencies=False),
        ],
        blocking=[
            block_on("compact(name)"),
            block_on("word(name, 1)"),
            block_on("left(name, 5)"),
            *rare_words("name"),
        ],
        certain=[block_on("name")],
        recall=0.4,
        training=[block_on("name"), block_on("founded", "country"), block_on("city")],
        clustering="drop",
        threshold=1e-5,
    ),
    "dblp_acm": Setup(
        columns=tidied("title", "authors", "year")
        | {
            "venue": """case
                when venue ilike '%record%' then 'record'
                when venue ilike '%trans%' then 'tods'
                when venue ilike '%journal%' or venue ilike '%vldb j%' then 'vldb journal'
                when venue ilike '%vldb%' or venue ilike '%very large%' then 'vldb'
                when venue is not null then 'sigmod' end"""
        },
        tokenised=("title", "authors"),
        comparisons=[text("title"), text("authors"), exact("venue"), exact("year")],
        blocking=[block_on("left(title, 15)"), *rare_words("title"), *rare_words("authors")],
        certain=[block_on("title", "year")],
        recall=0.85,
        training=[block_on("title"), block_on("authors")],
        clustering="drop",
        threshold=0.03,
    ),
}
