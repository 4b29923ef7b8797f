"""Puzzles written as beginners write Python. The answers come from searches in CPython."""

import json

import pytest
from harness import ROOT

FOLDER = ROOT / "tests/data/plain"
CASES = [
    case | {"path": folder / case["file"]}
    for folder in (FOLDER, ROOT / "tests/data/beginners")
    for case in json.loads((folder / "cases.json").read_text())
]


def messages(done):
    assert done.stdout, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_each_file_runs_unchanged(cli, case):
    path = case["path"]
    checked = cli("check", path)
    assert (checked.returncode, checked.stderr) == (0, "")
    result = messages(cli("solve", path, "--json", "--timeout", "10s"))[-1]["result"]
    assert result["outcome"] == "OUTCOME_SOLVED"
    if "cost" in case:
        assert result["cost"] == pytest.approx(case["cost"])
    else:
        assert result["game"]["value"] == "GAME_VALUE_" + case["value"].upper()


def test_a_start_and_a_goal_are_python_and_states_are_json(cli):
    flags = ["--start", "visited={(1, 1)}, pos=(1, 7)", "--goal", "visited={(1, 8), (1, 1)}"]
    found = messages(cli("solve", FOLDER / "corners.puzzle", "--json", "--strategy", "bfs", *flags))
    (step,) = found[-2]["solution"]["steps"]
    assert step["state"] == {"pos": [1, 8], "visited": [[1, 1], [1, 8]]}


def test_a_long_search_names_the_line_that_is_not_compiled(cli):
    result = messages(cli("solve", FOLDER / "sudoku.puzzle", "--json"))[-1]["result"]
    assert "line 9 uses a function" in result["compile_failure"]


def test_check_refuses_a_slip_in_a_plain_file_and_warns_of_it_in_one_with_domains(cli, tmp_path):
    for domain, code, label in [("", 2, "error"), (": 0..1", 0, "warning")]:
        path = tmp_path / "p.puzzle"
        path.write_text(f'game "G"\nstate x{domain} = 0\naction a:\n    require x > 0\n')
        checked = cli("check", path)
        assert checked.returncode == code
        assert f"{label}: no action is legal at the start" in checked.stderr


def test_verify_reads_the_solvers_own_policy_over_sets(cli, tmp_path):
    (tmp_path / "p.puzzle").write_text(
        'puzzle "P"\nstate held = []\n'
        "action pick:\n    require not held\n    choose v in [{1}, [1]]\n    held.append(v)\n"
        "action of_set:\n    require held == [{1}]\n    held = [0]\n"
        "action of_list:\n    require held == [[1]]\n    held = [0]\n"
        "win when held == [0]\n"
    )
    policy = cli("solve", "p.puzzle").stdout
    for text, code in [(policy, 0), (policy.replace("of_set", "of_list"), 1)]:
        (tmp_path / "p.plan").write_text(text)
        assert cli("verify", "p.puzzle", "--plan", "p.plan").returncode == code, text
