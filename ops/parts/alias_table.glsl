// Samples rows of a table in proportion to their weights; effect/assets/alias_table.c prepares it.

/// @result
uniform sampler2D aliasTable; // for each row: its chance of staying, and the row that is taken if not

// One random() has 24 bits, too few to be fair to millions of rows.
int sampleAliasTable() {
    uint bits = uint(random() * 65536.0) << 16u | uint(random() * 65536.0);
    uint row, unused;
    umulExtended(bits, uint(_size(aliasTable).x), row, unused);

    vec2 entry = _texel(aliasTable, int(row)).xy;
    return random() < entry.x ? int(row) : int(entry.y);
}
