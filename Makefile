# A front door to CMake; docs/building.md and docs/testing.md describe the targets.
BUILD ?= build
JOBS ?= $(shell nproc)
export BUILD JOBS CMAKE_FLAGS

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo compare test test-rigs test-python test-outside test-aarch64 fuzz lint format \
	abi-check abi-record install package clean

# Configuring every time picks up packages that were installed since the last build.
all:
	cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS)
	cmake --build "$(BUILD)" --parallel $(JOBS)

demo: packages-build
	@echo "Building in $(BUILD)/, which takes a few minutes the first time"
	@$(MAKE) all >/dev/null
	@bench/demo "$(BUILD)"

compare: all
	bench/targets -b "$(BUILD)" $(PARTS)

test: packages-test all
	cd "$(BUILD)" && ctest --output-on-failure --no-tests=error --parallel $(JOBS) $(CTEST_FLAGS)

# Verbose, so that a test that is skipped says why.
test-rigs: packages-rigs all
	cd "$(BUILD)" && ctest -C rigs -L rig --verbose --no-tests=error $(CTEST_FLAGS)

test-python: packages-python all
	cd "$(BUILD)" && ctest -C python -L python --verbose --no-tests=error $(CTEST_FLAGS)

test-outside: packages-outside package
	cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS)
	cd "$(BUILD)" && ctest -C outside -L outside --verbose --no-tests=error --parallel $(JOBS) $(CTEST_FLAGS)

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
