// Lists the placements on a lattice, for some row sets and classes.
//
// It runs twice: first to count each bucket and then, once `scan` has turned the counts into
// positions, to write. Each write moves its bucket's position on, so that it ends as the bucket's end.
#pragma once
#include "common.cuh"

// A question of the filter's tree, as in ../../filter.rs.
typedef struct {
    u16 next[2], diagonal, group;
} Question;

typedef struct {
    List list;                  // without records to count
    const u32 *classes;         // the columns of each of the level's classes
    const Question *questions;  // null if there is one group
    // The load bound of ../../load.rs. Both are null if every placement is kept.
    const u32 *loads;     // [diagonal]
    const u32 *heaviest;  // [set]: the greatest load that can match
    Lattice lattice;
    // A thread takes one of the `beginnings` ways to give columns to the first `fixed` queens.
    u32 fixed, beginnings;
} Listing;

typedef struct {
    u64 columns, diagonals;
    u32 open, placed;
} Placement;

INLINE u64 diagonals_through(Lattice lattice, u32 row, u32 column) {
    return 1ull << falling_diagonal(lattice, row, column) | 1ull << rising_diagonal(lattice, row, column);
}

// Adds a queen on the next row, unless she would be attacked.
INLINE bool place(Placement *placement, Lattice lattice, u64 rows, u32 column) {
    u64 diagonals = diagonals_through(lattice, nibble(rows, placement->placed), column);
    if (placement->diagonals & diagonals) return false;
    placement->diagonals |= diagonals;
    placement->open ^= 1u << column;
    placement->columns |= (u64)column << 4 * placement->placed++;
    return true;
}

// Takes the last queen off, and returns her column.
INLINE u32 lift(Placement *placement, Lattice lattice, u64 rows) {
    u32 column = nibble(placement->columns, --placement->placed);
    placement->diagonals ^= diagonals_through(lattice, nibble(rows, placement->placed), column);
    placement->open ^= 1u << column;
    placement->columns ^= (u64)column << 4 * placement->placed;
    return column;
}

INLINE u32 group_of(const Question *questions, u64 diagonals) {
    for (u32 at = 0;;) {
        u32 next = questions[at].next[diagonals >> questions[at].diagonal & 1];
        if (next == at) return questions[at].group;
        at = next;
    }
}

INLINE u32 load_of(const u32 *loads, u64 diagonals) {
    u32 load = 0;
    NO_UNROLL for (; diagonals; diagonals &= diagonals - 1) load += loads[__ffsll((long long)diagonals) - 1];
    return load;
}

INLINE void file(const Listing *job, u32 set, u32 class_index, const Placement *placement) {
    if (job->loads && load_of(job->loads, placement->diagonals) > job->heaviest[set]) return;
    const List *list = &job->list;
    u32 group = job->questions ? group_of(job->questions, placement->diagonals) : 0;
    u32 *position = bounds_of(list, set) + 1 + group * list->bands + class_index / BAND;
    u64 at = (u64)set * list->stride + atomicAdd(position, 1u);
    if (list->records) list->records[at] = (u64)class_index << CLASS_SHIFT | placement->columns;
    if (list->diagonals) list->diagonals[at] = placement->diagonals;
}

INLINE void list_from(const Listing *job, u32 set, u32 class_index, u32 beginning) {
    Lattice lattice = job->lattice;
    u64 rows = job->list.sets[set].rows;
    Placement placement = {0, 0, job->classes[job->list.sets[set].first_class + class_index], 0};
    while (placement.placed < job->fixed) {
        u32 choices = lattice.queens - placement.placed, open = placement.open;
        NO_UNROLL for (u32 skip = beginning % choices; skip > 0; skip--) open &= open - 1;
        beginning /= choices;
        if (!place(&placement, lattice, rows, (u32)__ffs((int)open) - 1)) return;
    }
    for (u32 untried = placement.open;;) {
        if (untried) {
            bool is_placed = place(&placement, lattice, rows, (u32)__ffs((int)untried) - 1);
            untried = is_placed ? placement.open : untried & (untried - 1);
            continue;
        }
        if (placement.placed == lattice.queens) file(job, set, class_index, &placement);
        if (placement.placed == job->fixed) return;
        u32 column = lift(&placement, lattice, rows);
        untried = placement.open & ~1u << column;
    }
}

// A row of blocks for each row set.
KERNEL list(const Listing job) {
    u32 set = blockIdx.y, tasks = job.list.sets[set].classes * job.beginnings;
    for (u32 task = blockIdx.x * blockDim.x + threadIdx.x; task < tasks; task += gridDim.x * blockDim.x)
        list_from(&job, set, task / job.beginnings, task % job.beginnings);
}
