# A front door to CMake; docs/building.md and docs/testing.md describe the targets.
BUILD ?= build
JOBS ?= $(shell nproc)
# Many tests mostly wait, so more of them run at once than there are cores.
TEST_JOBS ?= $(shell echo $$((2 * $(JOBS))))
# CMake reads this only for a new build folder.
CMAKE_GENERATOR ?= $(if $(shell command -v ninja),Ninja,Unix Makefiles)
export BUILD JOBS TEST_JOBS CMAKE_FLAGS CMAKE_GENERATOR

CTEST = cd "$(BUILD)" && ctest --output-on-failure --no-tests=error --parallel $(TEST_JOBS)

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo compare test test-long test-rigs test-python test-outside test-aarch64 \
	test-address test-thread fuzz lint format abi-check abi-record install package clean

# Configuring every time picks up packages that were installed since the last build.
all:
	cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS)
	cmake --build "$(BUILD)" --parallel $(JOBS)

demo: packages-build
	@echo "Building in $(BUILD)/, which takes a few minutes the first time"
	@output=$$($(MAKE) all) || { printf '%s\n' "$$output" | tail -n 40; exit 1; }
	@bench/demo "$(BUILD)"

compare: all
	bench/targets -b "$(BUILD)" $(PARTS)

test: packages-test all
	$(CTEST) $(CTEST_FLAGS)

test-long: packages-rigs all
	$(CTEST) -C long -L '^long$$' $(CTEST_FLAGS)

# The next three are verbose, so that a test that is skipped says why.
test-rigs: packages-rigs all
	$(CTEST) -C rigs -L rigs --verbose $(CTEST_FLAGS)

test-python: packages-python all
	$(CTEST) -C python -L python --verbose $(CTEST_FLAGS)

test-outside: packages-outside package
	cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS)
	$(CTEST) -C outside -L outside --verbose $(CTEST_FLAGS)

test-address test-thread: packages-test
	scripts/sanitize.sh $(@:test-%=%) $(CTEST_FLAGS)

test-aarch64: packages-aarch64
	scripts/aarch64.sh $(CTEST_FLAGS)

abi-check abi-record: packages-abi
	cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS)
	cmake --build "$(BUILD)" --parallel $(JOBS) --target peal
	scripts/abi.sh $(@:abi-%=%) "$(BUILD)/lib/libpeal.so" include abi

fuzz: packages-fuzz
	scripts/fuzz.sh

lint: packages-lint
	scripts/lint.sh

format:
	scripts/lint.sh reformat

install: packages-install all
	cmake --install "$(BUILD)" $(if $(PREFIX),--prefix "$(PREFIX)")

package: packages-package
	scripts/package.sh

clean:
	rm -rf "$(BUILD)"

packages-%:
	@scripts/packages.sh $*
