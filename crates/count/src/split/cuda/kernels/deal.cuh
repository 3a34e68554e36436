// Deals lane placements into slabs: each group of the filter gets those that avoid its diagonals.
#pragma once
#include "common.cuh"

// A block serves this many groups for one reading of the lanes, which would otherwise be the limit.
enum { GROUPS_AT_ONCE = 8 };

typedef struct {
    List lanes;
    Slabs slabs;
    const u64 *avoided;  // [group], up to a multiple of GROUPS_AT_ONCE
    const u16 *tags;     // [set][MAX_CLASSES]
} Deal;

INLINE u32 lanes_of(const Deal *job, u32 set) { return bounds_of(&job->lanes, set)[job->lanes.bands]; }

// How many slabs each group needs. Both kernels have a row of blocks for each row set.
KERNEL count_slabs(const Deal job) {
    __shared__ u32 totals[GROUPS_AT_ONCE];
    u32 set = blockIdx.y, first = blockIdx.x * GROUPS_AT_ONCE, lanes = lanes_of(&job, set);
    FOR_EACH(group, GROUPS_AT_ONCE) totals[group] = 0;
    __syncthreads();

    u32 counts[GROUPS_AT_ONCE] = {0};
    FOR_EACH(lane, lanes) {
        u64 diagonals = job.lanes.diagonals[(u64)set * job.lanes.stride + lane];
        UNROLL for (u32 group = 0; group < GROUPS_AT_ONCE; group++) counts[group] += !(diagonals & job.avoided[first + group]);
    }
    UNROLL for (u32 group = 0; group < GROUPS_AT_ONCE; group++) atomicAdd(&totals[group], counts[group]);
    __syncthreads();

    u32 *sizes = job.slabs.bounds + (u64)set * (job.slabs.groups + 1) + first;
    FOR_EACH(group, min((u32)GROUPS_AT_ONCE, job.slabs.groups - first)) sizes[group] = (totals[group] + SLAB_LANES - 1) / SLAB_LANES;
}

// Until `transpose`, a lane's bit in lines 0 to 31 and 32 to 63 is a whole word of each.
INLINE void put_lane(Slab *slabs, u32 slot, u64 diagonals, u16 tag) {
    Slab *slab = slabs + slot / SLAB_LANES;
    u32 lane = slot % SLAB_LANES;
    slab->on_diagonal[lane / LINE_WORDS][lane % LINE_WORDS] = (u32)diagonals;
    slab->on_diagonal[32 + lane / LINE_WORDS][lane % LINE_WORDS] = (u32)(diagonals >> 32);
    slab->tags[lane] = tag;
}

// Transposes the 32 × 32 bits in one word of 32 lines.
INLINE void transpose(u32 (*lines)[LINE_WORDS], u32 word) {
    u32 rows[32];
    UNROLL for (u32 row = 0; row < 32; row++) rows[row] = lines[row][word];
    UNROLL for (u32 round = 0; round < 5; round++) {
        u32 distance = 1u << round, low_halves = ~0u / ((1u << distance) + 1);
        UNROLL for (u32 pair = 0; pair < 16; pair++) {
            u32 upper = pair + (pair & ~(distance - 1)), lower = upper + distance;
            u32 swap = (rows[upper] >> distance ^ rows[lower]) & low_halves;
            rows[upper] ^= swap << distance;
            rows[lower] ^= swap;
        }
    }
    UNROLL for (u32 row = 0; row < 32; row++) lines[row][word] = rows[row];
}

// The order of a group's lanes varies from run to run. No count depends on it.
KERNEL fill_slabs(const Deal job) {
    __shared__ u32 next_slots[GROUPS_AT_ONCE];
    u32 set = blockIdx.y, first = blockIdx.x * GROUPS_AT_ONCE, lanes = lanes_of(&job, set);
    u32 groups = min((u32)GROUPS_AT_ONCE, job.slabs.groups - first);
    const u32 *bounds = job.slabs.bounds + (u64)set * (job.slabs.groups + 1) + first;
    Slab *slabs = job.slabs.slabs + (u64)set * job.slabs.stride;
    FOR_EACH(group, groups) next_slots[group] = bounds[group] * SLAB_LANES;
    __syncthreads();

    u64 avoided[GROUPS_AT_ONCE];
    UNROLL for (u32 group = 0; group < GROUPS_AT_ONCE; group++) avoided[group] = job.avoided[first + group];
    FOR_EACH(lane, lanes) {
        u64 at = (u64)set * job.lanes.stride + lane, diagonals = job.lanes.diagonals[at];
        u16 tag = job.tags[set * MAX_CLASSES + (job.lanes.records[at] >> CLASS_SHIFT)];
        UNROLL for (u32 group = 0; group < GROUPS_AT_ONCE; group++)
            if (group < groups && !(diagonals & avoided[group])) put_lane(slabs, atomicAdd(&next_slots[group], 1u), diagonals, tag);
    }
    __syncthreads();

    NO_UNROLL for (u32 group = 0; group < groups; group++)
        FOR_EACH(spare, bounds[group + 1] * SLAB_LANES - next_slots[group]) put_lane(slabs, next_slots[group] + spare, ~0ull, 0);
    __syncthreads();

    FOR_EACH(task, (bounds[groups] - bounds[0]) * 2 * LINE_WORDS) {
        Slab *slab = slabs + bounds[0] + task / (2 * LINE_WORDS);
        transpose(slab->on_diagonal + task / LINE_WORDS % 2 * 32, task % LINE_WORDS);
    }
}
