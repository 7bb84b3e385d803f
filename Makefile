PYTHON ?= python3
BIN = .venv/bin
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: demo test lint

demo: .venv/product
	$(BIN)/spacy-rrg demo

test: .venv/tools
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# On macOS, PyPI's torch is a CPU build. On Linux it is a CUDA build of several GB, so a CPU build
# goes in first, from PyTorch's index. A torch that is in .venv already stays.
.venv/product: pyproject.toml
	@if [ "$$($(PYTHON) -c 'import platform as p; print(p.system(), p.machine())')" = "Darwin x86_64" ]; then \
		echo "PyTorch has no current build for Intel Macs. On Apple silicon, use an arm64 Python." >&2; \
		exit 1; \
	fi
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15))' \
		|| { echo "spacy-rrg needs Python 3.15 or later. Name one with PYTHON=python3.15." >&2; exit 1; }
	$(PYTHON) -m venv .venv
	[ "$$(uname)" != Linux ] \
		|| $(BIN)/pip show torch > /dev/null 2>&1 \
		|| $(BIN)/pip install --quiet --no-deps --index-url $(TORCH_INDEX) torch \
		|| echo "$(TORCH_INDEX) is out of reach, so torch comes from PyPI, with several GB for CUDA." >&2
	$(BIN)/pip install --quiet --editable ".[figures]"
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
