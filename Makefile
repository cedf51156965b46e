# A front door to CMake; docs/building.md describes the targets.
BUILD ?= build
JOBS ?= $(shell nproc)
export BUILD JOBS

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo compare test test-rigs test-python fuzz lint format install clean

# Configuring every time picks up packages that were installed since the last build.
all:
	cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS)
	cmake --build "$(BUILD)" --parallel $(JOBS)

demo: packages-build all
	"$(BUILD)/bin/pealrun" -n $$(nproc) "$(BUILD)/bin/peal-bench" updates --quick

compare: all
	bench/targets -b "$(BUILD)" $(PARTS)

test: packages-test all
	cd "$(BUILD)" && ctest --output-on-failure --no-tests=error --parallel $(JOBS) $(CTEST_FLAGS)

# Verbose, so that a test that is skipped says why.
test-rigs: packages-rigs all
	cd "$(BUILD)" && ctest -C rigs -L rig --verbose --no-tests=error $(CTEST_FLAGS)

test-python: packages-python all
	cd "$(BUILD)" && ctest -C python -L python --verbose --no-tests=error $(CTEST_FLAGS)

fuzz: packages-fuzz
	scripts/fuzz.sh

lint: packages-lint
	scripts/lint.sh

format:
	scripts/lint.sh reformat

install: all
	cmake --install "$(BUILD)" $(if $(PREFIX),--prefix "$(PREFIX)")

clean:
	rm -rf "$(BUILD)"

packages-%:
	@scripts/packages.sh $*
