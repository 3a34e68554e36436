// The device code of the colour split. scripts/check-ptx.sh turns it into kernels.ptx.
//
// It keeps to what CUDA C++ and C have in common, and uses no warp-level operation, so that the
// tests can build it with the host's C compiler and run it with any number of threads in a block.
// Each kernel takes one struct, which has a twin in ../abi.rs.
//
// Threads meet in three ways only: at a barrier, by an atomic addition, or in a later launch.

#include "common.cuh"
#include "deal.cuh"
#include "join.cuh"
#include "list.cuh"
#include "scan.cuh"
