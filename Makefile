PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin

# uv finds or downloads the interpreter in .python-version. $(PYTHON), of any version, is only used
# to install uv where there is none.
PYTHON_VERSION := $(shell cat .python-version)
UV := $(or $(shell command -v uv),.uv/bin/uv)
INSTALL := $(UV) pip install --quiet --compile-bytecode --python $(BIN)/python
COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --no-annotate --no-header \
	--python-version $(PYTHON_VERSION)
# Each build of torch requires its own CUDA libraries, and the CPU build requires none.
WITHOUT_CUDA := grep -Ev '^(cuda-|nvidia-|triton=)'

.PHONY: run test quick lint bench generated pins
.DELETE_ON_ERROR:

run: .venv/installed
	$(BIN)/snakemake --cores all

test: lint
	$(BIN)/pytest -n 2 --dist loadfile

quick: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow and not network and not browser"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	@command -v npx >/dev/null || { echo "npx is missing. Install Node.js 26."; exit 1; }
	npx --yes @biomejs/biome@2.6.13 ci workflow/idiomscope/rendering/html/scripts

bench: .venv/installed | $(UV)
	UV=$(abspath $(UV)) $(BIN)/python benchmarks/run.py $(DATA) $(PARTS)

# Rewrites the files that follow from the settings classes and from envs/requirements.txt.
generated: .venv/installed
	$(BIN)/python tests/support/generated_files.py

# Pins the latest releases that are compatible with each other.
pins: | $(UV)
	mkdir -p .uv
	$(COMPILE) > .uv/runtime.txt
	$(COMPILE) --extra dev --constraints .uv/runtime.txt > .uv/dev.txt
	$(WITHOUT_CUDA) .uv/runtime.txt > envs/requirements.txt
	grep -vxFf .uv/runtime.txt .uv/dev.txt > envs/requirements-dev.txt
	$(MAKE) generated

.uv/bin/uv:
	@$(PYTHON) -m venv .uv >/dev/null 2>&1 && .uv/bin/pip install --quiet uv || \
		{ echo "uv is missing, and $(PYTHON) could not install it with venv and pip. Install uv."; exit 1; }

.venv/python-$(PYTHON_VERSION): | $(UV)
	@command -v $(CC) >/dev/null || \
		{ echo "A C compiler ($(CC)) is missing. Install gcc or clang to build immutables."; exit 1; }
	@mkdir -p .uv
	@$(UV) venv --quiet --clear --seed --python $(PYTHON_VERSION) .venv 2>.uv/venv.log || \
		{ echo "Python $(PYTHON_VERSION) is missing, and uv could not download it (see .uv/venv.log). Install it."; exit 1; }
	@touch $@

.venv/installed: .venv/python-$(PYTHON_VERSION) pyproject.toml envs/requirements.txt | $(UV)
	$(INSTALL) -r envs/requirements.txt -e .
	@touch $@

.venv/installed-dev: .venv/installed envs/requirements-dev.txt | $(UV)
	$(INSTALL) -r envs/requirements.txt -r envs/requirements-dev.txt
	@touch $@
