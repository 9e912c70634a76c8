# The everyday commands. docs/building.md says what each does.
export TANDEM_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tandem
export PATH := $(TANDEM_CACHE)/node/bin:$(PATH)
export TANDEM := $(CURDIR)/build/bin/tandem
GAME ?= examples/street
EXAMPLES := $(patsubst %/tandem.json,%,$(wildcard examples/*/tandem.json))

preset = cmake --preset $(1) --log-level=WARNING >/dev/null && cmake --build --preset $(1)

# Chromium draws on every core, so its tests run one at a time.
node_tests = $(wildcard tests/*/*.test.mjs)
browser_tests = $(shell grep -l launchBrowser $(node_tests))

.PHONY: all engine mods package run test test-threads lint format bench soak fuzz setup clean
.NOTPARALLEL:

all: mods
	cmake --build --preset release --target tandem_installables
	printf '%s\n' $(sort $(GAME) $(EXAMPLES)) | xargs -n 1 -P 0 build/bin/tandem build --game

# The two builds run side by side, since each spends minutes on one core the first time, compiling Rapier.
engine: setup build/share/tandem/.built
	$(call preset,wasm) -- --quiet & $(call preset,release); native=$$?; wait $$! && exit $$native

# Wasmtime goes first: its last crates compile on one core, and the engine can fill the other.
mods: setup
	scripts/build-wasmtime & nice $(MAKE) --no-print-directory engine; engine=$$?; wait $$! && exit $$engine
	cmake --build --preset release --target mods
	build/bin/tandem build $(addprefix --mod ,$(wildcard examples/mods/*))

package: mods
	cmake --build --preset release --target tandem_installables
	rm -rf build/packages
	cpack --config build/CPackConfig.cmake
	rm -r build/packages/_CPack_Packages

run: engine
	build/bin/tandem serve --game $(GAME)

test: all package lint
	$(call preset,sanitize)
	ctest --preset sanitize --parallel $(shell nproc)
	$(call preset,thread) --target test_threads_quick
	build/thread/tests/test_threads_quick
	npm test
	$(MAKE) --no-print-directory native
	TANDEM_CHECKED=$(CURDIR)/build/sanitize/bin/tandem \
		node --test --test-reporter=spec --test-concurrency=$(shell nproc) $(filter-out $(browser_tests),$(node_tests))
	node --test --test-reporter=spec --test-concurrency=1 $(browser_tests)

# Every line of C under ThreadSanitizer, in the test of threads and in the program as it serves.
# Without TZ, glibc looks up the time zone again and again, under a lock that the sanitizer cannot see.
test-threads: all
	$(call preset,thread) --target tandem test_threads mods
	build/thread/tests/test_threads
	TZ=UTC TANDEM=$(CURDIR)/build/thread/bin/tandem node --test --test-reporter=spec --test-concurrency=1 \
		--test-name-pattern='^(?!dev )' tests/e2e/rooms.test.mjs tests/e2e/serve.test.mjs tests/e2e/mods.test.mjs \
		tests/e2e/fleet.test.mjs

# The street in an SDL window, in the room that `make run` serves.
.PHONY: native run-native
native: setup
	$(call preset,release) --target street-sdl

run-native: native
	build/examples/street-sdl/street-sdl $(if $(LINK),'$(LINK)')

lint: setup
	scripts/lint

format: setup
	scripts/lint format

bench: all
	bench/run $(ROWS)

soak: engine
	node bench/soak.mjs

fuzz: engine
	$(call preset,fuzz)
	LLVM_PROFILE_FILE=build/fuzz/raw TANDEM_STRIDE=1 build/fuzz/tests/test_out_of_memory
	scripts/fuzz

setup:
	@scripts/setup $(if $(filter test lint format fuzz,$(MAKECMDGOALS)),test,$(if $(filter native run-native,$(MAKECMDGOALS)),native))

clean:
	rm -rf build examples/*/.tandem examples/*/dist examples/mods/*/.tandem examples/mods/*/mod.wasm

build/share/tandem/.built: package.json package-lock.json $(shell find page -name node_modules -prune -o -print)
	npm run build
	touch $@
