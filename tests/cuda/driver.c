// A stand-in for libcuda, with the calls that `queens` makes. Its GPUs run the kernels' source on
// the host. It refuses what a real driver would, and it does a stream's work as late as a real one
// may: when the stream is waited for. The environment sets it up:
//
//     STAND_IN_GPUS        how many there are
//     STAND_IN_MEGABYTES   the memory of each
//     STAND_IN_SHARED      the KiB of shared memory in its one multiprocessor
//     STAND_IN_CAPABILITY  its compute capability, as 90 for 9.0
//     STAND_IN_DRIVER      the driver's version, as 12000 for CUDA 12.0
//     STAND_IN_THREADS     the threads that a block really has, since 512 are slow here
//     STAND_IN_START       the error that the driver starts with
//     STAND_IN_CONTEXT     the error that the last GPU gives for a context
//     STAND_IN_MODULE      the error that the last GPU gives for the kernels
//     STAND_IN_POOLS       if 0, there are no memory pools
//     STAND_IN_WATCHDOG    if above 0, there is a watchdog, which ends a join of more loads than this
//     STAND_IN_SLOW        the launch from which two joins, one for each worker, take half a second
//     STAND_IN_CRASH       the launch at which the last GPU fails
//     STAND_IN_FAULTY      the launch from which the last GPU miscounts
//     STAND_IN_SPARES      the queens on a lattice up to which that fault does not show
//     STAND_IN_OVERWEIGHT  how much too heavy the load bound finds each placement
//     STAND_IN_REPORT      if 1, each GPU that was opened prints its tallies at the end, as JSON
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "grid.h"

enum { OK = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NO_DEVICE = 100, INVALID_CONTEXT = 201, NOT_FOUND = 500 };
enum { NOT_SUPPORTED = 801, ILLEGAL_ADDRESS = 700, LAUNCH_TIMEOUT = 702 };
enum { MOST_GPUS = 8, STATIC_SHARED = 1440, RESERVED_SHARED = 1024, JUNK = 0xa5 };

typedef struct {
    const Kernel *kernel;
    struct Gpu *gpu;
    unsigned most_shared;
} Function;

// It is also the handle of its context and of its module.
typedef struct Gpu {
    Function functions[sizeof KERNELS / sizeof *KERNELS];
    atomic_long used, pooled, contexts, launches, tiles, loads, longest_join, slow_joins;
    atomic_int error;
} Gpu;

// A launch if it has a kernel, a copy if it has `from`, and otherwise a fill.
typedef struct Task {
    struct Task *next;
    void *to;
    const void *from;
    u8 value;
    size_t bytes;  // of dynamic shared memory, for a launch
    const Kernel *kernel;
    Index blocks;
    Job job;
} Task;

typedef struct {
    Gpu *gpu;
    Task *first, **end;
} Stream;

static Gpu gpus[MOST_GPUS];
static _Thread_local Gpu *current;

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? atol(text) : otherwise;
}

static int gpu_count(void) { return setting("STAND_IN_GPUS", 1); }

static long memory(void) { return setting("STAND_IN_MEGABYTES", 64) * 1000000; }

static int shared_memory(void) { return setting("STAND_IN_SHARED", 228) * 1024; }

// An error in a kernel stays with the context.
static int status(const Stream *stream) { return stream->gpu == current ? current->error : INVALID_CONTEXT; }

static int enqueue(Stream *stream, Task task) {
    if (status(stream) != OK) return status(stream);
    Task *copy = *stream->end = malloc(sizeof task);
    *copy = task;
    return stream->end = &copy->next, OK;
}

// Eight solutions too many, which no check of the total's remainder would notice.
static void miscount(const Join *job) {
    if (job->results[0] != WRAPPED && job->colours[0].lattice.queens > setting("STAND_IN_SPARES", 0)) job->results[0] += 96;
}

// The lines that the hot loop loads from shared memory for the first colour: one for each queen of
// each probe and each slab of its group. The load bound takes nothing from the second colour.
static long loads_of(const Join *job, unsigned tiles) {
    const Colour *colour = &job->colours[0];
    const List *probes = &colour->probes;
    long loads = 0;
    for (const Tile *tile = job->tiles; tile < job->tiles + tiles; tile++) {
        Sets sets = tile->sets[0];
        const u32 *slabs = colour->slabs.bounds + (u64)sets.lane_set * (colour->slabs.groups + 1);
        const u64 *records = probes->records + (u64)sets.probe_set * probes->stride;
        for (u32 group = 0; group < probes->groups; group++) {
            const u32 *bands = bounds_of(probes, sets.probe_set) + group * probes->bands;
            long count = 0;
            for (u32 at = bands[0]; at < bands[probes->bands]; at++) count += records[at] >> CLASS_SHIFT < sets.probe_classes;
            loads += count * (slabs[group + 1] - slabs[group]) * colour->lattice.queens;
        }
    }
    return loads;
}

static void tally(Gpu *gpu, const Join *job, unsigned tiles) {
    long loads = loads_of(job, tiles), watchdog = setting("STAND_IN_WATCHDOG", 0);
    gpu->tiles += tiles;
    gpu->loads += loads;
    if (loads > gpu->longest_join) gpu->longest_join = loads;
    if (watchdog && loads > watchdog) gpu->error = LAUNCH_TIMEOUT;
}

__attribute__((destructor)) static void report(void) {
    for (Gpu *gpu = gpus; setting("STAND_IN_REPORT", 0) && gpu < gpus + MOST_GPUS; gpu++)
        if (gpu->contexts)
            fprintf(stderr, "{\"gpu\": %d, \"contexts\": %ld, \"launches\": %ld, \"tiles\": %ld, \"loads\": %ld, \"longest_join\": %ld, \"bytes_kept\": %ld}\n",
                    (int)(gpu - gpus), gpu->contexts, gpu->launches, gpu->tiles, gpu->loads, gpu->longest_join, gpu->used);
}

static void overweigh(const Listing *job, unsigned sets) {
    u32 excess = setting("STAND_IN_OVERWEIGHT", 0), *heaviest = (u32 *)job->heaviest;
    // Once, before the first of the two listings.
    for (u32 set = 0; heaviest && !job->list.records && set < sets; set++) heaviest[set] -= min(excess, heaviest[set]);
}

static int error_of_last(const Gpu *gpu, const char *name) { return gpu == &gpus[gpu_count() - 1] ? setting(name, OK) : OK; }

static void launch(Gpu *gpu, const Task *task) {
    bool is_last = gpu == &gpus[gpu_count() - 1], is_join = task->kernel->enter == enter_join;
    long number = ++gpu->launches, faulty_from = setting("STAND_IN_FAULTY", 0);
    if (is_last && number == setting("STAND_IN_CRASH", 0)) gpu->error = ILLEGAL_ADDRESS;
    if (is_join && number >= setting("STAND_IN_SLOW", LONG_MAX) && gpu->slow_joins++ < 2) usleep(500000);
    if (is_join) tally(gpu, &task->job.join, task->blocks.x);
    if (task->kernel->enter == enter_list) overweigh(&task->job.list, task->blocks.y);
    if (gpu->error) return;

    void *shared = memset(malloc(task->bytes), JUNK, task->bytes);
    run_grid(&(Grid){task->kernel, &task->job, task->blocks, setting("STAND_IN_THREADS", 1), shared});
    free(shared);
    if (is_last && faulty_from && number >= faulty_from && is_join) miscount(&task->job.join);
}

int cuInit(unsigned flags) { return setting("STAND_IN_START", gpu_count() ? OK : NO_DEVICE); }

int cuDriverGetVersion(int *version) { return *version = setting("STAND_IN_DRIVER", 12000), OK; }

int cuGetErrorString(int error, const char **text) { return *text = "an error of the stand-in", OK; }

int cuDeviceGetCount(int *count) { return *count = gpu_count(), OK; }

int cuDeviceGet(int *device, int index) { return *device = index, index < gpu_count() ? OK : INVALID_VALUE; }

int cuDeviceGetName(char *name, int size, int device) { return snprintf(name, size, "Stand-in %c", 'A' + device), OK; }

int cuDeviceTotalMem_v2(size_t *bytes, int device) { return *bytes = memory(), OK; }

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    switch (attribute) {
        case 16: return *value = 1, OK;  // multiprocessors
        case 17: return *value = setting("STAND_IN_WATCHDOG", 0) > 0, OK;
        case 75: return *value = setting("STAND_IN_CAPABILITY", 90) / 10, OK;
        case 76: return *value = setting("STAND_IN_CAPABILITY", 90) % 10, OK;
        case 81: return *value = shared_memory(), OK;
        case 111: return *value = RESERVED_SHARED, OK;
        case 115: return *value = setting("STAND_IN_POOLS", 1), OK;
        default: return INVALID_VALUE;
    }
}

int cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) { return OK; }

int cuDevicePrimaryCtxRetain(Gpu **context, int device) {
    gpus[device].contexts++;
    return *context = &gpus[device], error_of_last(&gpus[device], "STAND_IN_CONTEXT");
}

// The next context starts afresh.
int cuDevicePrimaryCtxRelease_v2(int device) { return gpus[device].error = OK; }

int cuCtxSetCurrent(Gpu *context) { return current = context, OK; }

// A pool keeps what is freed into it until the host next waits for something.
static int after_waiting(Gpu *gpu) {
    gpu->used -= atomic_exchange(&gpu->pooled, 0);
    return gpu->error;
}

int cuCtxSynchronize(void) { return after_waiting(current); }

int cuModuleLoadData(Gpu **module, const char *ptx) {
    for (size_t k = 0; k < sizeof KERNELS / sizeof *KERNELS; k++) {
        char entry[64];
        snprintf(entry, sizeof entry, ".entry %s(", KERNELS[k].name);
        if (!strstr(ptx, entry)) return NOT_FOUND;
        current->functions[k] = (Function){&KERNELS[k], current, 48 * 1024};
    }
    return *module = current, error_of_last(current, "STAND_IN_MODULE");
}

int cuModuleGetFunction(Function **function, Gpu *module, const char *name) {
    for (size_t k = 0; k < sizeof KERNELS / sizeof *KERNELS; k++)
        if (!strcmp(name, KERNELS[k].name)) return *function = &module->functions[k], OK;
    return NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int attribute, Function *function) {
    return *value = STATIC_SHARED, attribute == 1 ? OK : INVALID_VALUE;
}

int cuFuncSetAttribute(Function *function, int attribute, int bytes) {
    if (attribute == 9) return OK;  // a preference
    if (attribute != 8 || bytes + STATIC_SHARED + RESERVED_SHARED > shared_memory()) return INVALID_VALUE;
    return function->most_shared = bytes, OK;
}

int cuStreamCreate(Stream **handle, unsigned flags) {
    Stream *stream = *handle = malloc(sizeof *stream);
    return *stream = (Stream){current, 0, &stream->first}, OK;
}

int cuStreamDestroy_v2(Stream *stream) { return free(stream), OK; }

static void finish_tasks(Stream *stream) {
    for (Task *task; (task = stream->first); free(task)) {
        stream->first = task->next;
        if (stream->gpu->error) continue;
        if (task->kernel) launch(stream->gpu, task);
        else if (task->from) memcpy(task->to, task->from, task->bytes);
        else memset(task->to, task->value, task->bytes);
    }
    stream->end = &stream->first;
}

int cuStreamSynchronize(Stream *stream) { return finish_tasks(stream), after_waiting(stream->gpu), status(stream); }

int cuMemGetInfo_v2(size_t *free, size_t *total) { return *free = memory() - current->used, *total = memory(), OK; }

// A block's size is kept in front of it.
int cuMemAlloc_v2(char **address, size_t bytes) {
    if ((current->used += bytes) > memory()) {
        current->used -= bytes;
        return OUT_OF_MEMORY;
    }
    size_t *block = malloc(16 + bytes);
    *block = bytes;
    return *address = memset((char *)block + 16, JUNK, bytes), OK;
}

int cuMemFree_v2(char *address) {
    current->used -= *(size_t *)(address - 16);
    return free(address - 16), OK;
}

int cuMemAllocAsync(char **address, size_t bytes, Stream *stream) {
    if (!setting("STAND_IN_POOLS", 1)) return NOT_SUPPORTED;
    if (status(stream) != OK) return status(stream);
    // The pool is used again before more is taken.
    current->used -= atomic_exchange(&current->pooled, 0);
    return cuMemAlloc_v2(address, bytes);
}

int cuMemFreeAsync(char *address, Stream *stream) {
    finish_tasks(stream);
    stream->gpu->pooled += *(size_t *)(address - 16);
    return free(address - 16), OK;
}

int cuMemsetD8Async(void *to, u8 value, size_t bytes, Stream *stream) {
    return enqueue(stream, (Task){.to = to, .value = value, .bytes = bytes});
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
    return enqueue(stream, (Task){.to = to, .from = from, .bytes = bytes});
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) { return cuMemcpyHtoDAsync_v2(to, from, bytes, stream); }

int cuLaunchKernel(Function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                   unsigned block_z, unsigned shared_bytes, Stream *stream, void **arguments, void **extra) {
    if (function->gpu != stream->gpu) return INVALID_CONTEXT;
    bool fits = grid_x > 0 && grid_x < 1u << 31 && grid_y > 0 && grid_y < 1u << 16 && grid_z == 1;
    if (!fits || shared_bytes > function->most_shared || block_x != THREADS || block_y != 1 || block_z != 1) return INVALID_VALUE;

    Task task = {.kernel = function->kernel, .blocks = {grid_x, grid_y}, .bytes = shared_bytes};
    memcpy(&task.job, arguments[0], function->kernel->job_bytes);
    return enqueue(stream, task);
}
