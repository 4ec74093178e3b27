// Keeps discs out of the eight cells around their own, and steers them past corners.
#pragma once

#include "solvers/crowd/navigation/locate.h"

// The wall bit of the diagonal neighbour on the given sides.
FORCE_INLINE vint corner_bit(vint east, vint south) {
    vint west_bit = vi_select(south, vi_set(WALL_SOUTH_WEST), vi_set(WALL_NORTH_WEST));
    return vi_add(west_bit, vi_and(east, west_bit));
}

// Whether a wall ends beside the cell, so that its diagonal neighbours are not as its sides imply.
FORCE_INLINE vint is_by_corner(vint word) {
    vint west = vi_and(vi_has(word, vi_set(WALL_WEST)), vi_set(WALL_NORTH_WEST | WALL_SOUTH_WEST));
    vint east = vi_and(vi_has(word, vi_set(WALL_EAST)), vi_set(WALL_NORTH_EAST | WALL_SOUTH_EAST));
    vint north =
        vi_and(vi_has(word, vi_set(WALL_NORTH)), vi_set(WALL_NORTH_WEST | WALL_NORTH_EAST));
    vint south =
        vi_and(vi_has(word, vi_set(WALL_SOUTH)), vi_set(WALL_SOUTH_WEST | WALL_SOUTH_EAST));
    return vi_has(vi_xor(word, vi_or(vi_or(west, east), vi_or(north, south))),
                  vi_set(WALLS_DIAGONAL));
}

// The shortest move that takes a disc of radius `skin` clear of walls, in cells. `within` is
// measured from the cell whose `word` this is, and may lie outside it by less than the skin.
//
// A side wall counts as a whole half-plane. So two walls that touch at a corner leave no gap,
// however hard an agent is pressed there. The corner of a lone diagonal wall is round.
FORCE_INLINE vpoint clear_of_walls(vpoint within, vint word, vfloat skin) {
    vfloat half = vf_set(0.5f);
    vint east = vf_less(half, within.x);
    vint south = vf_less(half, within.y);

    // Mirrored so that the nearest corner is the origin, and the cell lies on its positive side.
    vpoint gap = {vf_sub(half, vf_abs(vf_sub(within.x, half))),
                  vf_sub(half, vf_abs(vf_sub(within.y, half)))};
    vint beside = vi_has(word, vi_select(east, vi_set(WALL_EAST), vi_set(WALL_WEST)));
    vint above = vi_has(word, vi_select(south, vi_set(WALL_SOUTH), vi_set(WALL_NORTH)));
    vpoint clear = {vf_select(beside, vf_max(gap.x, skin), gap.x),
                    vf_select(above, vf_max(gap.y, skin), gap.y)};

    // Past an edge of the cell, the nearest point of the corner's wall is on its face.
    vpoint away = {vf_max(clear.x, vf_set(1e-4f)), vf_max(clear.y, vf_set(1e-4f))};
    vfloat distance = vp_length(away);
    vint cornered = vi_and(vi_has(word, corner_bit(east, south)), vf_less(distance, skin));
    vpoint rounded = vp_scale(away, vf_div(skin, distance));
    rounded.x = vf_select(vf_less(clear.x, vf_min(clear.y, vf_set(0))), clear.x, rounded.x);
    rounded.y = vf_select(vf_less(clear.y, vf_min(clear.x, vf_set(0))), clear.y, rounded.y);

    vpoint move = vp_sub(vp_select(cornered, rounded, clear), gap);
    return (vpoint){vf_flip(move.x, east), vf_flip(move.y, south)};
}

// A cell's heading suits its centre. This bends it for an agent so near one side that it would walk
// into the wall diagonally ahead.
FORCE_INLINE vpoint swerve(vpoint heading, vpoint within, vint word, vfloat skin) {
    vfloat half = vf_set(0.5f);
    vint level = vf_less_equal(vf_abs(heading.y), vf_abs(heading.x));
    vint east = vi_select(level, vf_less(vf_set(0), heading.x), vf_less(half, within.x));
    vint south = vi_select(level, vf_less(half, within.y), vf_less(vf_set(0), heading.y));

    vfloat aside = vf_sub(vf_select(level, within.y, within.x), half);
    vfloat lane = vf_max(vf_sub(vf_set(0.4f), skin), vf_set(0));
    vfloat overlap = vf_sub(vf_abs(aside), lane);
    vint bent = vi_and(vi_has(word, corner_bit(east, south)), vf_less(vf_set(0), overlap));

    vfloat pace = vp_length(heading);
    vfloat turn = vf_flip(vf_mul(vf_mul(overlap, vf_set(-4)), pace), vf_bits(aside));
    vpoint sideways = {vf_keep(vi_not(level), turn), vf_keep(level, turn)};
    return vp_select(bent, vp_limit(vp_add(heading, sideways), pace), heading);
}
