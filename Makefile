PYTHON ?= python3
VENV := .venv/bin/python
# The checkout's own code, wherever the folder has been moved to.
export PYTHONPATH := $(CURDIR)/src

.PHONY: all test test-cluster test-lowest lint docs bench pins

all: .venv/installed
	$(VENV) -m eigensweep run $(ARGS)

test: .venv/installed
	$(VENV) -m pytest --numprocesses auto --dist worksteal $(ARGS)

# Needs root, and Debian's slurm-wlm, munge and iproute2. The namespaces keep it all off the host.
test-cluster: .venv/installed
	unshare --mount --net env PRIVATE_NAMESPACES=1 $(VENV) -m pytest tests/cluster $(ARGS)

test-lowest: .venv-lowest/installed
	.venv-lowest/bin/python -m pytest --numprocesses auto tests/workflow/test_main_job.py $(ARGS)

lint: .venv/installed .venv/linters
	$(VENV) -m ruff check .
	$(VENV) -m ruff format --check .
	$(VENV) -m mypy
	.venv/bin/lint-imports --no-cache
	$(VENV) -m snakefmt --check Snakefile rules
	$(VENV) -m snakemake --lint

docs: .venv/installed
	$(VENV) -c 'from eigensweep.config import reference; from eigensweep.studies import kinds; reference.write_generated_files(kinds.KINDS)'

bench: .venv/installed .venv/peers
	$(VENV) -m benchmarks $(ARGS)

# Needs uv. Keeps the present pins where they still fit; ARGS=--upgrade moves them on.
pins:
	uv pip compile pyproject.toml --extra test --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file envs/requirements.txt $(ARGS)
	rm -f envs/lowest.txt
	uv pip compile pyproject.toml --extra test --resolution lowest-direct --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file envs/lowest.txt

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "eigensweep needs Python 3.11 or later: make PYTHON=python3.12")'
	test -x $(VENV) || $(PYTHON) -m venv .venv
	@echo "Installing the pinned packages into .venv; this takes a minute or two, once."
	$(VENV) -m pip install --quiet --requirement envs/requirements.txt --editable .
	touch $@

.venv-lowest/installed: envs/lowest.txt
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/python -m pip install --quiet --requirement $<
	touch $@

.venv/linters: envs/linters.txt | .venv/installed
	$(VENV) -m pip install --quiet --requirement $< --constraint envs/requirements.txt
	touch $@

# Karate Club pins libraries that no longer install, and its GraphWave runs without them.
.venv/peers: envs/peers.txt | .venv/installed
	$(VENV) -m pip install --quiet --requirement $< --constraint envs/requirements.txt
	$(VENV) -m pip install --quiet --no-deps karateclub==1.3.3
	touch $@
