// Turns sizes into positions.
#pragma once
#include "common.cuh"

typedef struct {
    u32 *numbers;  // [set][length]: each becomes the sum of those before it
    u32 *totals;   // [set]
    u32 length, unused;
} Scan;

// A block for each set, and a run of numbers for each thread.
KERNEL scan(const Scan job) {
    __shared__ u32 run_sums[THREADS];
    u32 *numbers = job.numbers + (u64)blockIdx.x * job.length;
    u32 run = (job.length + blockDim.x - 1) / blockDim.x;
    u32 begin = threadIdx.x * run, end = min(begin + run, job.length), sum = 0;
    NO_UNROLL for (u32 at = begin; at < end; at++) sum += numbers[at];
    run_sums[threadIdx.x] = sum;
    __syncthreads();

    sum = 0;
    for (u32 thread = 0; thread < threadIdx.x; thread++) sum += run_sums[thread];
    NO_UNROLL for (u32 at = begin; at < end; at++) {
        u32 size = numbers[at];
        numbers[at] = sum;
        sum += size;
    }
    if (threadIdx.x == blockDim.x - 1) job.totals[blockIdx.x] = sum;
}
