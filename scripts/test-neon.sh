#!/bin/bash
# Builds the library's tests for 64-bit Arm, and runs those of the engines under qemu. They hold every
# kernel that the CPU has, here NEON, to the reference counter.
# Usage: scripts/test-neon.sh
# Needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross, and a Rust that has the
# target aarch64-unknown-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_BUILD_TARGET=aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS="-D warnings"
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

cargo test --locked --lib --package queens-count -- simd:: dfs:: variant:: split:: list::
echo "NEON: passed"
