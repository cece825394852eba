// Values, a heap at a time.
//
// The state is the window of the heaps ahead, in registers. A heap's *cell* has a bit for each value
// that it has seen among its options. Word i has the cell of the i-th heap ahead and, in the first
// kernel, that of the heap WORDS further on. So one AND and one OR make two moves.

var<private> seen: array<u32, WORDS>;
var<private> marked: array<u32, WORDS>;
// The cells that the heap before the window is an option of.
var<private> reach: array<u32, WORDS>;
// A digest of the last values. It only spares most comparisons, and proves nothing.
var<private> trail: u32;
var<private> marked_trail: u32;
// Bit v is set once some heap has had a value of v or more.
var<private> reached: u32;

fn cell(bits: vec2u, place: u32) -> u32 {
    return u32(extractBits(i32(select(bits.y, bits.x, place < 32u)), place % 32u, 1u));
}

// A word whose cells are full where their heaps are among `bits`.
fn cells(bits: vec2u, word: u32) -> u32 {
    if IS_SECOND {
        return cell(bits, word);
    }
    return (cell(bits, word) & 0xffffu) | (cell(bits, word + WORDS) & 0xffff0000u);
}

fn begin(moves: vec2u) {
    let known = stuck(moves);
    let zeros = select(0x10001u, 1u, IS_SECOND);
    reach[#] = cells(moves, #); // each word
    seen[#] = cells(known, #) & zeros; // each word
    trail = 0u;
    reached = 0u;
}

fn mark() {
    marked[#] = seen[#]; // each word
    marked_trail = trail;
}

fn advance() {
    let first = seen[0];
    let mex = ~first & (first + 1u);
    let value = mex * select(0x10001u, 1u, IS_SECOND);
    reached |= first ^ (first + 1u);
    seen[# - 1u] = seen[#] | (value & reach[# - 1u]); // each word but the first
    seen[WORDS - 1u] = select(first >> 16u, 0u, IS_SECOND) | (value & reach[WORDS - 1u]);
    trail = 2u * trail + mex;
}

// It ends early at a likely repeat, and then counts too many heaps, which only keeps more games.
fn block() {
    for (var turn = 0u; turn < TURNS; turn++) {
        advance(); if trail == marked_trail { break; } // each step
    }
    var differs = 0u;
    differs |= seen[#] ^ marked[#]; // each word
    repeats = differs == 0u;
    heaps += TURNS * STEPS;
    overflows = (reached >> select(16u, 31u, IS_SECOND)) != 0u;
}
