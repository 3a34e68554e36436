// Sums weight · B · W over the cells of some tiles, with a block for each tile.
//
//     for the colour with more queens:  for each match:  table[cell] += 1
//     for the other colour:             for each match:  sum += weight · table[cell]
//
// The table never leaves shared memory. A match is a probe and a lane placement with no diagonal
// in common, and they are found so:
//
//     for each group of the filter:
//         stage its slabs in shared memory, as a plane for each square of r1's rows
//         for each of its probes, eight threads:
//             for each slab:  AND the planes of the probe's squares, 128 bits a thread
//
// Eight threads read one whole line, so the loads never meet in a bank. Few pairs match, so every
// bit of a slab holds a lane, and each match looks up its lane's class on its own.
#pragma once
#include "common.cuh"

enum {
    TAG_PARTS = SLAB_LANES * sizeof(u16) / sizeof(uint4),
    // A thread's sum stays below 2 to this power, so that a block's cannot wrap.
    SUM_BITS = 54,
};

// A block's result if a cell or a sum was too narrow.
#define WRAPPED (~0ull)

typedef struct {
    u32 lane_set, probe_set;
    u32 probe_classes;  // the set may have more, for other tiles
} Sets;

typedef struct {
    Sets sets[2];
    u32 weights;  // a row of `Join::weights`
} Tile;

typedef struct {
    List probes;
    Slabs slabs;
    Lattice lattice;  // the probes', with at least one queen
    // A cell's offset in the table, in bytes, is its lane's tag plus this times its probe's class.
    // For the second colour, a tag is a multiple of four plus a kind, which picks a weight.
    u32 class_bytes;
    u32 staged_slabs;  // how many fit
} Colour;

typedef struct {
    Colour colours[2];
    const Tile *tiles;
    const u32 *weights;  // [row][the second colour's probe class]: a byte for each kind of lane
    u64 *results;        // [tile]
    u32 table_parts;     // dynamic shared memory has the table, and then the stage
    u32 cell_bits;
    u32 increment;  // what a match adds to its cell: 1, or more to make small counts wrap
    u32 unused;
} Join;

typedef struct {
    u64 value;
    u32 high_bits;  // every bit that the upper half of `value` has had
} Sum;

// The probes of one group, and the slabs that are staged for them.
typedef struct {
    const u64 *probes;
    u32 tasks;        // a task is a probe and a part of a line
    u64 first_probe;  // this thread's, loaded early so that the wait overlaps the staging
    u32 classes, class_bytes, columns;
    u32 stage_begin, stage_end, slab_parts;  // in dynamic shared memory
    u32 cell_mask, increment;
} Step;

__shared__ u8 square_diagonals[MAX_QUEENS * MAX_SIDE][2];
__shared__ u32 class_weights[MAX_CLASSES];
__shared__ u64 block_matches, block_cells, block_sum;
__shared__ u32 block_overflows;

INLINE u32 *table_word(u32 offset) { return (u32 *)((u8 *)dynamic_shared + (offset & ~3u)); }

// `bits` is a word of matches of one probe, and `tags` has the tag of its lowest bit.
INLINE void use_matches(bool is_second, const Step *step, u32 bits, const u16 *tags, u32 offset, u32 weights, Sum *sum) {
    NO_UNROLL while (bits) {
        u32 bit = 31 - (u32)__clz((int)bits), tag = tags[bit * LINE_WORDS];
        bits ^= 1u << bit;
        if (is_second) {
            u32 cell = *table_word((offset & ~3u) + tag) >> offset % 4 * 8 & step->cell_mask;
            sum->value += (u64)cell * (weights >> tag % 4 * 8 & 0xff);
        } else {
            atomicAdd(table_word(offset + tag), step->increment << (offset + tag) % 4 * 8);
        }
    }
}

// The hot loop. `queens` and `is_second` are constants wherever it is inlined.
INLINE void probe_stage(u32 queens, bool is_second, const Step *step, Sum *sum) {
    u64 next = step->first_probe;
    NO_UNROLL FOR_EACH(task, step->tasks) {
        u64 probe = next;
        if (task + blockDim.x < step->tasks) next = __ldg(step->probes + (task + blockDim.x) / LINE_PARTS);
        u32 class_index = (u32)(probe >> CLASS_SHIFT), part = task % LINE_PARTS;
        if (class_index >= step->classes) continue;

        u32 offset = class_index * step->class_bytes, weights = is_second ? class_weights[class_index] : 0;
        u32 planes[MAX_QUEENS];
        UNROLL for (u32 queen = 0; queen < queens; queen++)
            planes[queen] = TAG_PARTS + (queen * step->columns + nibble(probe, queen)) * LINE_PARTS + part;
        NO_UNROLL for (u32 at = step->stage_begin; at < step->stage_end; at += step->slab_parts) {
            const uint4 *slab = dynamic_shared + at;
            uint4 safe = slab[planes[0]];
            UNROLL for (u32 queen = 1; queen < queens; queen++) {
                uint4 plane = slab[planes[queen]];
                safe.x &= plane.x, safe.y &= plane.y, safe.z &= plane.z, safe.w &= plane.w;
            }
            if (!(safe.x | safe.y | safe.z | safe.w)) continue;

            const u16 *tags = (const u16 *)slab + 4 * part;
            if (!is_second) sum->value += (u32)(__popc(safe.x) + __popc(safe.y) + __popc(safe.z) + __popc(safe.w));
            use_matches(is_second, step, safe.x, tags, offset, weights, sum);
            use_matches(is_second, step, safe.y, tags + 1, offset, weights, sum);
            use_matches(is_second, step, safe.z, tags + 2, offset, weights, sum);
            use_matches(is_second, step, safe.w, tags + 3, offset, weights, sum);
        }
        sum->high_bits |= (u32)(sum->value >> 32);
    }
}

// A staged slab is its tags, and then for each square the lanes that leave it safe.
INLINE void stage(const Step *step, const Slab *slabs, u32 count) {
    NO_UNROLL FOR_EACH(at, step->slab_parts) {
        // A slab in device memory is 64 lines, and then its tags.
        bool is_tags = at < TAG_PARTS;
        u32 one = 64 * LINE_PARTS + at, other = one, flip = is_tags ? 0 : ~0u;
        if (!is_tags) {
            const u8 *diagonals = square_diagonals[(at - TAG_PARTS) / LINE_PARTS];
            one = diagonals[0] * LINE_PARTS + at % LINE_PARTS;
            other = diagonals[1] * LINE_PARTS + at % LINE_PARTS;
        }
        // The loads for several slabs wait together. A short stage reads its last slab again.
        NO_UNROLL for (u32 first = 0; first < count; first += 4) {
            uint4 parts[4];
            UNROLL for (u32 index = 0; index < 4; index++) {
                const uint4 *slab = (const uint4 *)(slabs + min(first + index, count - 1));
                uint4 a = __ldg(slab + one), b = __ldg(slab + other);
                parts[index] = make_uint4((a.x | b.x) ^ flip, (a.y | b.y) ^ flip, (a.z | b.z) ^ flip, (a.w | b.w) ^ flip);
            }
            UNROLL for (u32 index = 0; index < 4; index++)
                if (first + index < count) dynamic_shared[step->stage_begin + (first + index) * step->slab_parts + at] = parts[index];
        }
    }
}

// Returns this thread's share: of the matches for the first colour, and of the sum for the second.
// Every thread takes the same way to each barrier.
INLINE u64 join_colour(bool is_second, const Join *job, const Colour *colour, Sets sets) {
    Lattice lattice = colour->lattice;
    u64 rows = colour->probes.sets[sets.probe_set].rows;
    FOR_EACH(square, lattice.queens * lattice.columns) {
        u32 row = nibble(rows, square / lattice.columns), column = square % lattice.columns;
        square_diagonals[square][0] = (u8)falling_diagonal(lattice, row, column);
        square_diagonals[square][1] = (u8)rising_diagonal(lattice, row, column);
    }

    Step step;
    step.classes = sets.probe_classes;
    step.class_bytes = colour->class_bytes;
    step.columns = lattice.columns;
    step.stage_begin = job->table_parts;
    step.slab_parts = TAG_PARTS + lattice.queens * lattice.columns * LINE_PARTS;
    step.cell_mask = ~0u >> (32 - job->cell_bits);
    step.increment = job->increment;

    Sum sum = {0, 0};
    const u32 *slab_bounds = colour->slabs.bounds + (u64)sets.lane_set * (colour->slabs.groups + 1);
    const Slab *slabs = colour->slabs.slabs + (u64)sets.lane_set * colour->slabs.stride;
    NO_UNROLL for (u32 group = 0; group < colour->slabs.groups; group++) {
        const u32 *bands = bounds_of(&colour->probes, sets.probe_set) + group * colour->probes.bands;
        u32 slab = slab_bounds[group], end = slab_bounds[group + 1];
        step.probes = colour->probes.records + (u64)sets.probe_set * colour->probes.stride + bands[0];
        step.tasks = (bands[(step.classes + BAND - 1) / BAND] - bands[0]) * LINE_PARTS;
        step.first_probe = threadIdx.x < step.tasks ? __ldg(step.probes + threadIdx.x / LINE_PARTS) : 0;
        NO_UNROLL for (; step.tasks > 0 && slab < end; slab += colour->staged_slabs) {
            u32 count = min(colour->staged_slabs, end - slab);
            step.stage_end = step.stage_begin + count * step.slab_parts;
            __syncthreads();
            stage(&step, slabs + slab, count);
            __syncthreads();
            switch (lattice.queens) {
#define CASE(queens) case queens: probe_stage(queens, is_second, &step, &sum); break;
                CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) CASE(10) CASE(11) CASE(12)
#undef CASE
            }
        }
    }
    if (sum.high_bits >> (SUM_BITS - 32)) atomicAdd(&block_overflows, 1u);
    return sum.value;
}

// This thread's share of the sum of all cells.
INLINE u64 sum_of_cells(const Join *job) {
    u32 cell_mask = ~0u >> (32 - job->cell_bits);
    u64 sum = 0;
    NO_UNROLL FOR_EACH(word, job->table_parts * 4) {
        u32 cells = *table_word(4 * word);
        NO_UNROLL for (u32 shift = 0; shift < 32 && cells >> shift; shift += job->cell_bits) sum += cells >> shift & cell_mask;
    }
    return sum;
}

// Most threads of a small tile have nothing to add, and a 64-bit atomic in shared memory is slow.
INLINE void add_share(u64 *total, u64 share) {
    if (share) atomicAdd(total, share);
}

KERNEL join(const Join job) {
    const Tile *tile = job.tiles + blockIdx.x;
    FOR_EACH(part, job.table_parts) dynamic_shared[part] = make_uint4(0, 0, 0, 0);
    FOR_EACH(class_index, tile->sets[1].probe_classes) class_weights[class_index] = job.weights[tile->weights * MAX_CLASSES + class_index];
    if (threadIdx.x == 0) block_matches = block_cells = block_sum = block_overflows = 0;
    __syncthreads();

    add_share(&block_matches, join_colour(false, &job, &job.colours[0], tile->sets[0]));
    __syncthreads();
    add_share(&block_cells, sum_of_cells(&job));
    __syncthreads();

    // A cell that wraps loses more than it carries into the next, so the cells then fall short.
    bool has_wrapped = block_cells != block_matches * job.increment;
    if (!has_wrapped && block_matches > 0) add_share(&block_sum, join_colour(true, &job, &job.colours[1], tile->sets[1]));
    __syncthreads();
    if (threadIdx.x == 0) job.results[blockIdx.x] = has_wrapped || block_overflows ? WRAPPED : block_sum;
}
