"""The check that holds a benchmark's figure to its record."""

import pytest

import bench


@pytest.mark.parametrize(("recorded", "must", "figure", "complaint"), [
    ("100", "", 105, None), ("100", "", 105.1, "has grown"), ("", "", 1, "no recorded figure"),
    ("100", "102", 103, "past its limit"), ("110", "102", 111, None),
    ("100", "", None, "not measured"),
])
def test_growth_is_caught(recorded, must, figure, complaint):
    lines = ["| Row | rv64 | Must |", "| --- | --- | --- |", f"| a | {recorded} | {must} |"]
    ((_, row),) = bench.table_rows(lines)
    complaints = bench.update(row, {"a": figure} if figure else {}, partial=False)
    assert [complaint in text for text in complaints] == ([True] if complaint else [])
