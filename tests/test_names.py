"""One word has one meaning."""

import ast
from collections import defaultdict
from pathlib import Path

from referee.games import GAMES

ROOT = Path(__file__).parents[1]


def test_a_class_name_is_used_twice_only_by_the_same_module_of_two_games():
    homes = defaultdict(set)
    for package in ("device", "referee", "touchline", "vision", "web"):
        for path in (ROOT / package).rglob("*.py"):
            home = "/".join("GAME" if part in GAMES else part for part in path.relative_to(ROOT).parts)
            for node in ast.parse(path.read_bytes()).body:
                if isinstance(node, ast.ClassDef):
                    homes[node.name].add(home)
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}
