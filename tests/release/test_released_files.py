# mypy: disable-error-code="import-not-found, untyped-decorator"
"""The release's built-in puzzle files, sent to today's server as a user's own copies would be.

`run` puts this file among the release's tests, so everything that it imports is the release's.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import puzzled
import pytest
from harness import CASES

# Imported tests run again here, where the fixture `cli` gives them the release's files.
from test_builtins import (  # noqa: F401
    BUILTINS,
    PUBLISHED,
    solve_file,
    test_a_wrong_file_is_refused_with_its_row_and_cause,
    test_every_builtin_is_described_and_drawn,
    test_random_graphs_in_each_format,
    test_random_mazes_in_each_format,
    test_rush_hour_boards,
    test_sokoban_levels,
)

FILES: dict[str, Path] = {path.stem: path for path in BUILTINS}


@pytest.fixture
def cli(cli: Callable[..., Any]) -> Callable[..., Any]:
    return lambda command, name, *flags, **options: cli(command, FILES[name], *flags, **options)


@pytest.fixture(scope="module")
def client(server: Any) -> Iterator[Any]:
    with puzzled.Client(server.address) as connected:
        yield connected


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']}{case['params']}")
def test_known_answers(client: Any, case: dict[str, Any]) -> None:
    file, params, known = FILES[Path(case["file"]).stem], case["params"], case["solve"]
    assert client.explore(file, params).states == case["states"]
    result = client.solve(file, params)
    if case["kind"] == "game":
        assert (result.game.value, result.game.best) == (known["value"], known["best"])
    elif known["solved"]:
        assert (result.cost, result.optimal) == (pytest.approx(known["cost"]), True)
    else:
        assert result.outcome == "unsolvable"


@pytest.mark.parametrize(("name", "params", "cost", "count"), PUBLISHED, ids=str)
def test_published_answers(
    client: Any, name: str, params: dict[str, Any], cost: int | None, count: int | None
) -> None:
    result = client.solve(FILES[name], params)
    assert (result.outcome, result.cost) == ("unsolvable" if cost is None else "solved", cost)
    if count is not None:
        assert client.solve(FILES[name], params, solutions="count").solution_count == count


def test_connect_four_on_a_small_board_is_a_draw(client: Any) -> None:
    assert client.solve(FILES["connect-four"], {"columns": 4, "rows": 2}).game.value == "draw"
