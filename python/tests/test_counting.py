"""Counts, projections and estimates."""

import math
from pathlib import Path
from typing import Any

import pandas
import pytest

import queens


def test_small_boards_have_the_published_counts_as_ints() -> None:
    counts = [queens.count(n) for n in range(15)]
    assert counts == [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596]
    assert {type(count) for count in counts} == {int}


@pytest.mark.parametrize(
    ("n", "options", "expected"),
    [
        (13, {"toroidal": True}, 4524),
        (10, {"piece": "Superqueen"}, 4),
        (8, {"queens": 5}, 46736),
        ((8, 10), {}, 7828),
        ("8x10", {}, 7828),
        (8, {"symmetry": "half-turn"}, 4),
        (4, {"cube": True}, 1344),
        (8, {"fundamental": True}, 12),
        (8, {"black_rows": 0x99}, 9),
        (8, {"queen": "a1"}, 4),
        (8, {"queen": (7, 0)}, 4),
        (8, {"queen": ["b4", (3, 3)]}, 2),
        (4, {"board": ".x..\n....\n....\n...."}, 1),
        (6, {"partials": "first-row"}, [0, 1, 1, 1, 1, 0]),
        (9, {"engine": "split", "kernel": "portable", "threads": 1, "memory": "1GB"}, 352),
        (9, {"engine": "auto", "device": "cpu", "threads": None, "memory": 10**9}, 352),
    ],
)
def test_keywords_are_those_of_the_command(n: Any, options: Any, expected: object) -> None:
    assert queens.count(n, **options) == expected


def test_a_position_comes_from_a_file(tmp_path: Path) -> None:
    path = tmp_path / "position.txt"
    with pytest.raises(FileNotFoundError, match=r"position\.txt"):
        queens.count(4, board=path)
    path.write_text("\ufeff.Q..\r\n....\r\n....\r\n....\r\n", encoding="utf-8")
    assert queens.count(4, board=path) == queens.count(4, board=str(path)) == 1


def test_a_checkpoint_is_resumed_and_its_damage_is_told(tmp_path: Path) -> None:
    path = tmp_path / "q10.ckpt"
    assert queens.count(10, checkpoint=path) == 724
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[:-3], "damaged\n", lines[-1]]))
    with pytest.warns(UserWarning, match="counted again"):
        assert queens.count(10, checkpoint=path) == 724
    with pytest.raises(ValueError, match=r"q10\.ckpt"):
        queens.count(11, checkpoint=path)


@pytest.mark.filterwarnings("error")
def test_a_checkpoint_that_is_lost_on_the_way_is_told(tmp_path: Path) -> None:
    path = tmp_path / "q22.ckpt"
    to_delete = [path]

    def delete(share: float) -> None:
        if share > 0 and to_delete:
            to_delete.pop().unlink()

    with pytest.raises(UserWarning, match="has been written again"):
        queens.count(22, engine="dfs", checkpoint=path, progress=delete)


def test_plans_make_a_table() -> None:
    table = pandas.DataFrame([queens.plan(n, threads=1, fundamental=True) for n in (8, 9)])
    assert table["n"].tolist() == [8, 9]
    assert (table[["projected_seconds", "longest_unit_seconds"]] > 0).all(axis=None)


def test_an_estimate_is_near_the_count_and_its_seed_decides_it() -> None:
    estimate = queens.estimate(8, sweeps=1000, seed=5)
    assert abs(estimate.ln_count - math.log(92)) < 4 * estimate.ln_count_error < 0.5
    assert float(estimate.count) == pytest.approx(math.exp(estimate.ln_count), rel=1e-3)
    again, other = (queens.estimate(8, sweeps=1000, seed=seed, threads=1) for seed in (5, 6))
    assert again.ln_count == estimate.ln_count != other.ln_count
    assert queens.estimate(3).count == 0
