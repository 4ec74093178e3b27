// A counting sort of round spots by their bands.
#include "render/software/spot_bins.h"

#define FETCH_AHEAD 32 // spots

static int slot_at(const spot_source *from, int index) {
    return sort_item(from->order[MAX(from->count - 1 - index, 0)]);
}

// The slots lie scattered in memory, so each is fetched while earlier ones are copied.
static void gather(const spot_source *shared, int first, int count, round_spot *spots) {
    const spot_source from = *shared; // a copy, which the stores below cannot alias
    mote_vec2 centre = {(float)(from.level->width - 1) / 2, (float)(from.level->height - 1) / 2};
    for (int i = 0; i < ROUND_UP(count, MAX_LANES); i++) {
        PREFETCH(&from.spots[slot_at(&from, first + i + FETCH_AHEAD)]);
        round_spot spot = from.spots[slot_at(&from, first + i)];
        spot.x += centre.x;
        spot.y += centre.y;
        spot.index = first + i;
        spots[i] = spot;
    }
}

void mote_bin_spots(const spot_source *from, int chunk, spot_scratch *scratch, spot_bins *bins) {
    const int first = chunk * SORTED_CHUNK, count = MIN(SORTED_CHUNK, from->count - first),
              sharing = from->sharing;
    const band_range *ranges = scratch->ranges;
    gather(from, first, count, scratch->spots);
    from->functions->find_ranges(from->level, scratch->spots, count, scratch->ranges);

    // How each bin's size differs from that of the one before; and then where its next spot goes.
    int next[MAX_BAND_GROUPS + 1] = {0};
    for (int i = 0; i < count; i++) {
        if (ranges[i] > NOT_A_SPOT) {
            next[first_group(ranges[i], sharing)]++;
            next[last_group(ranges[i], sharing) + 1]--;
        }
    }
    for (int bin = 0, size = 0, start = 0; bin <= MAX_BAND_GROUPS; bin++, start += size) {
        size += next[bin];
        bins->starts[bin] = next[bin] = start;
    }

    // This brings the bins into the cache faster than the scattered stores would.
    memset(bins->spots, 0, (size_t)bins->starts[MAX_BAND_GROUPS] * sizeof(round_spot));

    for (int i = 0; i < count; i++) {
        if (ranges[i] <= NOT_A_SPOT)
            continue;

        uint32_t last = last_group(ranges[i], sharing);
        for (uint32_t bin = first_group(ranges[i], sharing); bin <= last; bin++)
            bins->spots[next[bin]++] = scratch->spots[i];
    }
}
