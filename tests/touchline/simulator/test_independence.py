import ast
from pathlib import Path

import touchline.simulator


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_the_simulator_takes_only_frames_and_reports_from_vision():
    modules = {
        name for path in Path(touchline.simulator.__file__).parent.rglob("*.py") for name in imports(path)
    }
    assert {name for name in modules if name.split(".")[0] == "vision"} == {"vision.reports"}
