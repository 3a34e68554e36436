// Runs the kernels' source on the host: a grid of blocks, one after another, of POSIX threads.
#pragma once
#include <pthread.h>
#include <stdbool.h>

typedef struct {
    unsigned x, y;
} Index;

typedef struct {
    _Alignas(16) unsigned x;
    unsigned y, z, w;
} uint4;

static _Thread_local Index threadIdx, blockIdx;
static Index blockDim, gridDim;
static uint4 *dynamic_shared;
static pthread_barrier_t barrier;

#define KERNEL static void
#define INLINE static inline __attribute__((always_inline))
#define UNROLL
#define NO_UNROLL
#define __shared__ static

#define make_uint4(...) ((uint4){__VA_ARGS__})
#define __ldg(address) (*(address))
#define __popc __builtin_popcount
#define __clz __builtin_clz
#define __ffs __builtin_ffs
#define __ffsll __builtin_ffsll
#define atomicAdd(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)

INLINE unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }

static void __syncthreads(void) {
    if (blockDim.x > 1) pthread_barrier_wait(&barrier);
}

#include "../../crates/count/src/split/cuda/kernels/kernels.cu"

// The argument of any kernel.
typedef union {
    Listing list;
    Scan scan;
    Deal count_slabs, fill_slabs;
    Join join;
} Job;

typedef struct {
    const char *name;
    void (*enter)(const Job *job);
    size_t job_bytes;
} Kernel;

#define EACH_KERNEL(DO) DO(list) DO(scan) DO(count_slabs) DO(fill_slabs) DO(join)
#define ENTRY(kernel) \
    static void enter_##kernel(const Job *job) { kernel(job->kernel); }
#define ROW(kernel) {#kernel, enter_##kernel, sizeof((Job *)0)->kernel},
EACH_KERNEL(ENTRY)
static const Kernel KERNELS[] = {EACH_KERNEL(ROW)};

typedef struct {
    const Kernel *kernel;
    const Job *job;
    Index blocks;
    unsigned threads;
    uint4 *shared;
} Grid;

typedef struct {
    pthread_t handle;
    unsigned index;
    const Grid *grid;
} Thread;

static void *run_thread(void *argument) {
    const Thread *thread = argument;
    threadIdx.x = thread->index;
    for (blockIdx.y = 0; blockIdx.y < gridDim.y; blockIdx.y++)
        for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
            thread->grid->kernel->enter(thread->grid->job);
            __syncthreads();
        }
    return 0;
}

// Shared memory is global here, so only one grid can run at a time.
static void run_grid(const Grid *grid) {
    static pthread_mutex_t one_grid = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_grid);
    unsigned threads = blockDim.x = grid->threads;
    gridDim = grid->blocks, dynamic_shared = grid->shared;
    pthread_barrier_init(&barrier, 0, threads);
    Thread all[THREADS];
    for (unsigned index = 0; index < threads; index++) {
        all[index] = (Thread){.index = index, .grid = grid};
        if (index > 0) pthread_create(&all[index].handle, 0, run_thread, &all[index]);
    }
    run_thread(&all[0]);
    for (unsigned index = 1; index < threads; index++) pthread_join(all[index].handle, 0);
    pthread_barrier_destroy(&barrier);
    pthread_mutex_unlock(&one_grid);
}
