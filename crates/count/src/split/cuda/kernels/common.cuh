// What the kernels share: sizes, a lattice's geometry, and the forms of their lists.
#pragma once

#ifdef __CUDACC__
// Two blocks fit a multiprocessor, so that one has work while the other waits for memory.
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, 2) void
#define INLINE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
extern __shared__ uint4 dynamic_shared[];
#endif

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

enum {
    THREADS = 512,    // in a block
    MAX_QUEENS = 12,  // on a lattice; the spread bound allows no more up to n = 32
    MAX_SIDE = 16,    // of a lattice
    MAX_CLASSES = 256,
    BAND = 16,          // classes whose placements a list does not keep apart
    CLASS_SHIFT = 48,   // a record is the class above this bit, and four bits for each queen's column
    SLAB_LANES = 1024,  // one bit each in a line of 128 bytes, which covers every bank of shared memory
    LINE_WORDS = SLAB_LANES / 32,
    LINE_PARTS = SLAB_LANES / 128,
};

// The threads of a block share the numbers below `count`.
#define FOR_EACH(index, count) for (u32 index = threadIdx.x; index < (count); index += blockDim.x)

typedef struct {
    u32 queens, columns;
    // The two diagonals through the first square, as bits of a u64: one below 32, one from 32.
    u32 falling, rising;
} Lattice;

INLINE u32 falling_diagonal(Lattice lattice, u32 row, u32 column) { return lattice.falling + column - row; }

INLINE u32 rising_diagonal(Lattice lattice, u32 row, u32 column) { return lattice.rising + column + row; }

INLINE u32 nibble(u64 nibbles, u32 index) { return (u32)(nibbles >> 4 * index) & 15; }

typedef struct {
    u64 rows;  // a nibble for each queen
    // The column sets that go with these rows. Everywhere else, classes count from `first_class`.
    u32 first_class, classes;
} RowSet;

// The placements on some row sets. Those of one row set are sorted into buckets, by group of the
// filter and then by band of classes.
typedef struct {
    const RowSet *sets;
    u32 *bounds;     // [set][groups * bands + 1]: where each bucket begins, and where the last ends
    u64 *records;    // [set][stride]
    u64 *diagonals;  // [set][stride], or null
    u32 stride, groups, bands, unused;
} List;

INLINE u32 *bounds_of(const List *list, u32 set) { return list->bounds + (u64)set * (list->groups * list->bands + 1); }

// Up to 1,024 lane placements. Lane i has bit i / 32 of word i % 32 in each line.
typedef struct {
    u32 on_diagonal[64][LINE_WORDS];  // an empty lane is on every diagonal, and so matches nothing
    u16 tags[SLAB_LANES];             // each lane's offset in the table; see `join`
} Slab;

// For some row sets, and each group of the filter, the lane placements that avoid its diagonals.
typedef struct {
    u32 *bounds;  // [set][groups + 1]: each group's first slab, and the end of the last
    Slab *slabs;  // [set][stride]
    u32 stride, groups;
} Slabs;
