# The tasks are in tasks.py, which also works where there is no make.
PYTHON ?= python3
TASKS = install demo test test-slow lint wheels benchmark

.PHONY: $(TASKS)
$(TASKS):
	$(PYTHON) tasks.py $@
