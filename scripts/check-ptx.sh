#!/bin/bash
# Checks that the embedded PTX is what the kernels' source compiles to, and that it assembles for
# each generation of GPU: for Hopper, without spilling registers. With --write, replaces the PTX
# first. It needs no GPU. It installs its compiler with micromamba, once.
set -euo pipefail
cd "$(dirname "$0")/../crates/count/src/split/cuda/kernels"

# The compiler's version decides the oldest driver that can load the PTX: OLDEST_DRIVER in
# crates/count/src/split/cuda/driver.rs. The first architecture is OLDEST_CAPABILITY there.
version=12.0.76
architectures=(75 80 86 89)
toolkit=${XDG_CACHE_HOME:-$HOME/.cache}/queens/cuda-$version

if [[ $# -gt 1 || ${1---write} != --write ]]; then
    echo "usage: $0 [--write]" >&2
    exit 2
fi
if [[ ! -x $toolkit/bin/nvcc ]]; then
    micromamba create --yes --quiet --prefix "$toolkit" --channel conda-forge "cuda-nvcc=$version"
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$toolkit/bin/nvcc" --ptx --gpu-architecture "compute_${architectures[0]}" --Werror all-warnings \
    --compiler-bindir "$toolkit"/bin/*-conda-linux-gnu-g++ --output-file "$scratch/kernels.ptx" kernels.cu
if [[ $# -eq 1 ]]; then
    cp "$scratch/kernels.ptx" kernels.ptx
fi
if ! cmp kernels.ptx "$scratch/kernels.ptx"; then
    echo "kernels.ptx is not what its source compiles to: run scripts/check-ptx.sh --write" >&2
    exit 1
fi
assemble() {
    "$toolkit/bin/ptxas" --output-file "$scratch/kernels.cubin" --warning-as-error "$@" kernels.ptx
}
for architecture in "${architectures[@]}"; do
    assemble --gpu-name "sm_$architecture"
done
assemble --gpu-name sm_90 --warn-on-spills --warn-on-local-memory-usage --verbose
echo "kernels.ptx is current, and assembles for ${architectures[*]/#/sm_} sm_90"
