"""Splink 5 on DuckDB, set up by hand for each data set and trained without labels.

Each set has its own cleaning, comparisons and blocking rules, and the threshold that scored best
against its truth. Linkwell gets no such help.
"""
