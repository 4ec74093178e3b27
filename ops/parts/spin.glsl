// Turns a point. Its angle drops a hundred whole turns at a time, as a larger float would lose the
// turn of one substep.

const float SPIN_PERIOD = 36000.0;

void spin(float degrees) {
    angle += degrees;
    if (abs(angle) >= SPIN_PERIOD)
        angle -= SPIN_PERIOD * trunc(angle / SPIN_PERIOD);
}
