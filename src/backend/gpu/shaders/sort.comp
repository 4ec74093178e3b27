// One pass of a radix sort. With HISTOGRAM each group counts the digits in its slice. Without, it
// finds from those counts where its keys go, and moves them there a tile at a time. A tile is first
// sorted in shared memory, so that neighbouring threads write neighbouring words.
//
// `histograms` has a row for each group, and then one for the sum of each BAND of groups. A small
// sort has no BAND and no histograms.
#include "work_group.glsl"

uniform uint count, histograms;
uniform uvec2 keys, order; // from, and to
uniform uint shift;

// Each team of threads ranks a run of keys, one for each thread in each round. These sizes fill the
// 16 KB of shared memory that WebGPU promises. The last team is short.
const uint TEAM = 20u;
const uint TEAMS = 13u;
const uint ROUNDS = TEAMS;
const uint TILE = ROUNDS * GROUP_SIZE;

shared uint offsets[GROUP_SIZE]; // for each digit
shared uint staged[TILE];        // a word for each team and digit, and later the sorted tile

uint digit_of(uint key) {
    return key >> shift & 255u;
}

// How many of these keys have the thread's number as their digit.
uint count_digit(uint first, uint end) {
    uint lane = gl_LocalInvocationIndex;
    offsets[lane] = 0u;
    group_barrier();

    for (uint i = first + lane; i < end; i += 4u * GROUP_SIZE) {
        uvec4 run;
        for (uint k = 0u; k < 4u; k++)
            run[k] = load(keys.x, min(i + k * GROUP_SIZE, end - 1u));
        for (uint k = 0u; k < 4u; k++)
            if (i + k * GROUP_SIZE < end)
                atomicAdd(offsets[digit_of(run[k])], 1u);
    }
    group_barrier();
    return offsets[lane];
}

uint histogram_word(uint row) {
    return row * GROUP_SIZE + gl_LocalInvocationIndex;
}

#ifdef HISTOGRAM

// Adding the change keeps each band's sum right, with no need to clear it.
void main() {
    uvec2 slice = group_slice(load(count, 0u), TILE);
    uint found = count_digit(slice.x, slice.y);
    uint own = histogram_word(gl_WorkGroupID.x);
    atomic_add(histograms, histogram_word(gl_NumWorkGroups.x + gl_WorkGroupID.x / BAND),
               found - load(histograms, own));
    store(histograms, own, found);
}

#else

// Of the histograms, for the thread's digit. Eight loads are under way at a time.
uint sum_rows(uint first, uint end) {
    uint sum = 0u;
    for (uint row = first; row < end; row += 8u)
        for (uint k = 0u; k < 8u; k++)
            sum += load(histograms, histogram_word(min(row + k, end - 1u))) * uint(row + k < end);
    return sum;
}

// Where the slice's first key goes, of those that have the thread's number as their digit.
uint first_slot(uvec2 slice) {
#ifdef BAND
    uint bands = gl_NumWorkGroups.x; // their first row
    uint own_band = gl_WorkGroupID.x / BAND;
    uint before = sum_rows(bands, bands + own_band);
    uint all_groups = before + sum_rows(bands + own_band, bands + (bands + BAND - 1u) / BAND);
    before += sum_rows(own_band * BAND, gl_WorkGroupID.x);
#else
    uint before = count_digit(0u, slice.x);
    uint all_groups = before + count_digit(slice.x, load(count, 0u));
#endif
    uint total;
    return before + group_exclusive_sum(all_groups, total);
}

uint team_word(uint team, uint digit) {
    return team * GROUP_SIZE + digit;
}

// How many of the team's earlier keys have the same digit. The word for that digit counts keys in
// its high bits, and has a low bit for each thread that added to it in this round.
uint rank_in_team(uint digit) {
    uint word = team_word(gl_LocalInvocationIndex / TEAM, digit);
    uint bit = 1u << gl_LocalInvocationIndex % TEAM;
    atomicAdd(staged[word], (1u << TEAM) + bit);
    group_barrier();
    uint seen = staged[word];
    group_barrier();
    atomicAdd(staged[word], -bit);
    return (seen >> TEAM) - uint(bitCount(seen & (1u << TEAM) - bit));
}

// Turns the teams' counts into their first slots in the tile, and sets `offsets` to the way from a
// slot in the tile to one in the output. Returns the digit's `slot` for the next tile.
uint place_teams(uint slot) {
    uint digit = gl_LocalInvocationIndex;
    uint in_tile = 0u;
    for (uint team = 0u; team < TEAMS; team++)
        in_tile += staged[team_word(team, digit)] >> TEAM;

    uint total;
    uint next = group_exclusive_sum(in_tile, total);
    offsets[digit] = slot - next;
    for (uint team = 0u; team < TEAMS; team++) {
        uint in_team = staged[team_word(team, digit)] >> TEAM;
        staged[team_word(team, digit)] = next;
        next += in_team;
    }
    return slot + in_tile;
}

// The last tile is padded with keys that sort to its end.
uint scatter_tile(uint first, uint end, uint slot) {
    uint lane = gl_LocalInvocationIndex;
    uint own = lane / TEAM * TEAM * ROUNDS + lane % TEAM;
    uint team_size = min(GROUP_SIZE - lane / TEAM * TEAM, TEAM);
    uint words[ROUNDS], ranks[ROUNDS];
    for (uint k = 0u; k < ROUNDS; k++) {
        uint index = first + own + k * team_size;
        words[k] = load(keys.x, min(index, end - 1u)) | (index < end ? 0u : ~0u);
        staged[k * GROUP_SIZE + lane] = 0u;
    }
    group_barrier();

    for (uint k = 0u; k < ROUNDS; k++)
        ranks[k] = rank_in_team(digit_of(words[k]));
    group_barrier();
    slot = place_teams(slot);
    group_barrier();

    for (uint k = 0u; k < ROUNDS; k++)
        ranks[k] += staged[team_word(lane / TEAM, digit_of(words[k]))];
    group_barrier();

    for (uint k = 0u; k < ROUNDS; k++) {
        uint index = min(first + own + k * team_size, end - 1u);
        staged[ranks[k]] = words[k];
        words[k] = shift == 0u ? index : load(order.x, index);
    }
    group_barrier();

    uint targets[ROUNDS];
    for (uint k = 0u; k < ROUNDS; k++) {
        uint rank = k * GROUP_SIZE + lane;
        uint key = staged[rank];
        targets[k] = offsets[digit_of(key)] + rank;
        if (first + rank < end)
            store(keys.y, targets[k], key);
    }
    group_barrier();

    for (uint k = 0u; k < ROUNDS; k++)
        staged[ranks[k]] = words[k];
    group_barrier();

    for (uint k = 0u; k < ROUNDS; k++)
        if (first + k * GROUP_SIZE + lane < end)
            store(order.y, targets[k], staged[k * GROUP_SIZE + lane]);
    return slot;
}

void main() {
    uvec2 slice = group_slice(load(count, 0u), TILE);
    uint slot = first_slot(slice);
    for (uint first = slice.x; first < slice.y; first += TILE)
        slot = scatter_tile(first, slice.y, slot);
}

#endif
