// A GPU divides by multiplying with a reciprocal, so 41.0 / 41.0 may fall just short of 1. floor(),
// int() and mod() would make a whole unit of that error.
float settle_quotient(float dividend, float divisor, float quotient) {
    precise float whole = roundEven(quotient);
    precise float product = whole * divisor;
    return product == dividend ? whole : quotient;
}
