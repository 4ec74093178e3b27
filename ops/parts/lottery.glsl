// Samples rows of a table in proportion to their weights; effect/assets/alias_table.c prepares it.

/// @result
uniform sampler2D lottery; // for each row: its chance of staying, and the row that is taken if not

// One random() has 24 bits, too few to be fair to millions of rows.
int drawRow() {
    uint bits = uint(random() * 65536.0) << 16u | uint(random() * 65536.0);
    uint row, unused;
    umulExtended(bits, uint(_size(lottery).x), row, unused);

    vec2 ticket = _texel(lottery, int(row)).xy;
    return random() < ticket.x ? int(row) : int(ticket.y);
}
