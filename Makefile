# `make demo` and `make test` need only Python 3.11 to 3.13: they set up everything else in .venv.

PYTHON ?= python3
VENV ?= .venv

.PHONY: demo test lint

demo: $(VENV)/.installed
	$(VENV)/bin/touchline demo $(ARGS)

test: $(VENV)/.installed-dev
	PICAMERA2_PATH=$(VENV)/picamera2 $(VENV)/bin/pytest -n auto --dist worksteal -ra $(ARGS)

lint: $(VENV)/.installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

# picamera2 cannot run off a Pi, but the camera's test double is checked against its signatures.
$(VENV)/.installed-dev: $(VENV)/.installed
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	$(VENV)/bin/pip install --quiet --upgrade --no-deps --target $(VENV)/picamera2 picamera2 videodev2
	touch $@
